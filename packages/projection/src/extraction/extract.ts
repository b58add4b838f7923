import {
  ERASURE_EVENT,
  isObject,
  REPAIR_EVENT,
  tryParseCitation,
  tryParseTime,
} from '@zaxy/eventloom';
import type { Json, JsonObject, LogEvent } from '@zaxy/eventloom';
import { clip } from '@zaxy/text';
import { reread } from '../captured/reread.js';
import { storable, type EntityRef } from '../model.js';
import { describePayload, textField, textList } from '../payload-fields.js';
import type { Extraction, Passage, RelationClaim, Retirement } from './extraction.js';
import { BARE_EVENT, NAMING_EVENT, originOf, PRIVATE_EVENT } from './origin.js';
import { quotesOf } from './quotes.js';
import { FALLBACK_RULE, RULES, type Link, type Rule } from './rules.js';
import { runOf } from './run.js';
import { UNDONE_EVENT } from './spoken.js';

/** Enough to recognise and search a fact in a store. Its whole text is its passage. */
const SUMMARY_LENGTH = 1000;
const MAX_FILE_LINKS = 100;
const DAY_WITH_OFFSET = /^(\d{4}-\d\d-\d\d)T[\d:.]+[+-]\d\d:\d\d$/;

/** The records that reading leaves. They cause no write to a store. */
export const ACTIVITY_EVENTS: ReadonlySet<string> = new Set([
  'memory.checkout.completed',
  'memory.bootstrap.shown',
]);

const BOOKKEEPING =
  /^(?:memory\.(?:checkout|bootstrap|reinforcement|ref|reminder|lesson|reflection)\b|hook\.(?!checkpoint$)|projection\.|workspace\.instructions\.)/;
const STRUCTURE = new Set([UNDONE_EVENT, REPAIR_EVENT, NAMING_EVENT, BARE_EVENT, PRIVATE_EVENT]);
const OWN_TOOL = /^(?:mcp__zaxy[\w-]*__|memory_|context_(?:assemble|after_turn))/;

function isBookkeeping({ type, payload }: LogEvent): boolean {
  if (type === 'tool.call.completed') return OWN_TOOL.test(textField(payload, 'tool_name') ?? '');
  if (type === 'hook.checkpoint') return textField(payload, 'summary', 'reason') === undefined;
  return STRUCTURE.has(type) || BOOKKEEPING.test(type);
}

type Reader = (event: LogEvent, found: Extraction) => void;

function entityField(value: Json | undefined): EntityRef | undefined {
  const name = isObject(value) ? textField(value, 'name') : undefined;
  if (!isObject(value) || name === undefined) return undefined;
  return { type: textField(value, 'entity_type', 'type') ?? 'entity', name };
}

function inferredEdge(payload: JsonObject): RelationClaim | undefined {
  const [source, target] = [entityField(payload.source), entityField(payload.target)];
  const type = textField(payload, 'relation_type');
  if (!source || !target || !type) return undefined;
  const stated = typeof payload.confidence === 'number' ? payload.confidence : 0.5;
  const method = storable(textField(payload, 'inference_method') ?? 'unspecified');
  return {
    source,
    type,
    target,
    inference: { confidence: Math.min(1, Math.max(0, stated)), method },
  };
}

function named(payload: JsonObject): EntityRef | undefined {
  const [name, type] = [textField(payload, 'entity_name'), textField(payload, 'entity_type')];
  return name && type ? { name, type } : undefined;
}

function formOf({ form }: JsonObject): Pick<Passage, 'form'> {
  return form === 'answer' || form === 'plan' || form === 'report' ? { form } : {};
}

const readTurn: Reader = ({ payload }, found) => {
  const { content } = payload;
  if (typeof content !== 'string' || !content.trim()) return;
  const stated = textField(payload, 'role');
  const role = stated === 'assistant' || stated === 'system' || stated === 'tool' ? stated : 'user';
  const [speaker, conversation] = [
    textField(payload, 'speaker'),
    textField(payload, 'conversation'),
  ];
  found.passage = { text: content, role, speaker, conversation, ...formOf(payload) };
};

const readFeedback: Reader = ({ type, payload }, found) => {
  const target = tryParseCitation(textField(payload, 'citation') ?? '')?.seq ?? named(payload);
  const helpful =
    type === 'memory.reinforced' || /^(?:used|helpful)$/.test(textField(payload, 'feedback') ?? '');
  if (target) found.feedback = { target, helpful };
};

const readInvalidation: Reader = ({ payload }, found) => {
  const at = tryParseTime(payload.invalid_at) ?? found.from;
  const entity = named(payload);
  const citation = tryParseCitation(textField(payload, 'citation') ?? '');
  // A name would also close its namesakes in another case, such as the notes "API" and "api".
  if (citation) found.retirements.push({ at, citation });
  else if (entity) found.retirements.push({ at, ...entity });
};

/** Events that assert no entity. */
const READERS: Readonly<Record<string, Reader>> = {
  'transcript.turn': readTurn,
  'memory.reinforced': readFeedback,
  'memory.feedback': readFeedback,
  'memory.invalidated': readInvalidation,
  'task.claimed': ({ actor, payload }, found) => {
    const name = textField(payload, 'taskId', 'task_id');
    if (name)
      found.relations.push(
        stated([{ type: 'actor', name: actor }, 'claimed_task', { type: 'task', name }]),
      );
  },
  'inference.edge.generated': ({ payload }, found) => {
    const relation = inferredEdge(payload);
    if (relation) found.relations.push(relation);
  },
  'inference.edge.retracted': ({ payload }, found) => {
    const relation = inferredEdge(payload);
    if (relation) found.retirements.push({ at: found.from, relation });
  },
  // An erasure restates what the erased events had closed, so that it stays closed.
  [ERASURE_EVENT]: ({ payload }, found) => {
    for (const closed of Array.isArray(payload.closed) ? payload.closed : []) {
      const at = isObject(closed) ? tryParseTime(closed.at) : undefined;
      if (!isObject(closed) || typeof closed.seq !== 'number' || at === undefined) continue;
      const by = typeof closed.by === 'number' ? closed.by : undefined;
      const restated = { by, edge: textField(closed, 'edge') };
      found.retirements.push({ at, citation: { seq: closed.seq, hashPrefix: '' }, restated });
    }
  },
};

function stated([source, type, target]: Link): RelationClaim {
  return { source, type, target, inference: null };
}

function linksOf(rule: Rule, event: LogEvent, entity: EntityRef): Link[] {
  const { payload } = event;
  const sources: [relation: string | undefined, type: string, name: string | undefined][] = [
    [rule.fromActor, 'actor', event.actor],
    [rule.fromSession, 'session', event.thread],
    [rule.fromTask, 'task', textField(payload, 'task_id', 'taskId')],
    ['includes', 'conversation', textField(payload, 'conversation')],
  ];
  const files = [
    ...textList(payload.files),
    ...(rule.nameFields?.includes('path') ? [] : textList(payload.path)),
  ];
  return [
    ...sources.flatMap(([relation, type, name]): Link[] =>
      relation && name ? [[{ type, name }, relation, entity]] : [],
    ),
    ...(rule.links?.(event, entity).filter((link) => link !== undefined) ?? []),
    ...[...new Set(files)]
      .slice(0, MAX_FILE_LINKS)
      .map((name): Link => [entity, 'concerns', { type: 'file', name }]),
  ];
}

function roleOf({ kind, entityType }: Rule): Passage['role'] {
  if (entityType === 'document') return 'document';
  return kind === 'observation' ? 'tool' : 'fact';
}

function dateOf({ observed_at: stated }: JsonObject): Pick<Passage, 'date'> {
  const time = tryParseTime(stated);
  const day = typeof stated === 'string' ? DAY_WITH_OFFSET.exec(stated)?.[1] : undefined;
  return time === undefined || day === undefined ? {} : { date: { time, day } };
}

function applyRule(rule: Rule, event: LogEvent, found: Extraction): boolean {
  const { payload } = event;
  const nameField = rule.nameFields?.find((field) => textField(payload, field) !== undefined);
  const field = nameField && textField(payload, nameField);
  const name = rule.name ? rule.name(event, field) : field;
  if (!name) return false;
  // A document that was emptied or is gone is recorded as one empty chunk, which only retires the old ones.
  if (rule.entityType === 'document' && payload.content === '') return true;

  const shown = [nameField ?? '', ...(rule.shows ?? []), ...(quotesOf(payload) ? ['quotes'] : [])];
  const details = describePayload(payload, shown);
  if (rule === FALLBACK_RULE && !details) return false;
  const headline = rule.headline?.(event, field) ?? name;
  const text = [headline, details, rule.body?.(payload)].filter(Boolean).join(' — ');
  const entity = { type: rule.entityType, name };
  const properties = { ...rule.properties?.(payload) };
  found.assertion = { entity, summary: storable(clip(text, SUMMARY_LENGTH)), properties };
  found.relations = linksOf(rule, event, entity).map(stated);
  if (rule.kind !== 'bookkeeping') {
    const [role, conversation] = [roleOf(rule), textField(payload, 'conversation')];
    found.passage = { text, role, conversation, ...(role === 'tool' && formOf(payload)) };
    if (role === 'document') Object.assign(found.passage, dateOf(payload));
  }
  return true;
}

function supersessions(payload: JsonObject, at: number): Retirement[] {
  return textList(payload.supersedes).map((name) => {
    // A bare "E2" is more likely a name than a citation.
    const citation = /[#/]/.test(name) ? tryParseCitation(name) : undefined;
    return citation ? { at, citation } : { at, name };
  });
}

/** Reads one event. Pure, and total: no payload makes it throw. */
export function extract(stored: LogEvent): Extraction {
  const { payload } = stored;
  const statedFrom = tryParseTime(payload.valid_from) ?? tryParseTime(payload.observed_at);
  const ends = [tryParseTime(payload.valid_to), tryParseTime(payload.expires_at)].filter(
    (end) => end !== undefined,
  );
  const found: Extraction = {
    from: statedFrom ?? tryParseTime(stored.timestamp) ?? 0,
    until: ends.length > 0 ? Math.min(...ends) : null,
    dated: statedFrom !== undefined,
    relations: [],
    retirements: [],
  };
  const erased = Object.keys(payload).length === 0;
  const reading = erased || isBookkeeping(stored) ? undefined : reread(stored);
  if (!reading) return found;

  const event = { ...stored, ...reading };
  const { type } = event;
  const reader = Object.hasOwn(READERS, type) ? READERS[type] : undefined;
  const rule = Object.hasOwn(RULES, type) ? RULES[type] : undefined;
  if (reader) reader(event, found);
  else if (!rule || !applyRule(rule, event, found)) applyRule(FALLBACK_RULE, event, found);
  found.retirements = found.retirements.concat(supersessions(payload, found.from));
  // Names and numbers mean something else in each replica, so a received event ends only records.
  if (originOf(stored)) found.retirements = found.retirements.filter((each) => 'relation' in each);
  found.run = runOf(event);
  return found;
}

const batches = new WeakMap<readonly LogEvent[], Extraction[]>();

/** Every indexer is handed the same batch, which is then read once. */
export function extractAll(events: readonly LogEvent[]): readonly Extraction[] {
  const found = batches.get(events) ?? events.map(extract);
  batches.set(events, found);
  return found;
}
