import type { JsonObject, LogEvent } from '@zaxy/eventloom';
import { COMMIT_EVENT, commitOf, commitText } from '../commits/commit.js';
import type { EntityRef } from '../model.js';
import { describeValue, textField } from '../payload-fields.js';
import { originOf, travellingTaskName } from './origin.js';

/**
 * Knowledge is stated on purpose and shown as a fact. An observation is a record of work, shown as
 * evidence. Bookkeeping is in the graph but is never retrieved.
 */
export type FactKind = 'knowledge' | 'observation' | 'bookkeeping';

export type Link = [source: EntityRef, type: string, target: EntityRef];

/** How one event type becomes a fact. To add a type, add a row to `RULES`. */
export interface Rule {
  entityType: string;
  /** Default: knowledge. */
  kind?: FactKind;
  /** The payload fields that may hold the name, in order of preference. */
  nameFields?: string[];
  /** Builds the name when it is not simply a field; `field` is the first of `nameFields` present. */
  name?: (event: LogEvent, field: string | undefined) => string | undefined;
  /** What the fact's text begins with. Default: its name. */
  headline?: (event: LogEvent, field: string | undefined) => string;
  /** @internal What the text ends with, under no label. */
  body?: (payload: JsonObject) => string;
  /** Further payload fields that the headline or the body shows. */
  shows?: string[];
  /** @internal The payload fields that `memory_append` tells agents of. Without them, it omits the type. */
  suggestedFields?: string[];
  properties?: (payload: JsonObject) => JsonObject;
  /** The relation from the event's actor, its session, or the task that `taskId` names. */
  fromActor?: string;
  fromSession?: string;
  fromTask?: string;
  links?: (event: LogEvent, entity: EntityRef) => (Link | undefined)[];
}

function link(
  type: string,
  name: string | undefined,
  make: (other: EntityRef) => Link,
): Link | undefined {
  return name === undefined ? undefined : make({ type, name });
}

/** Names one occurrence, so that a later one does not close it. */
const occurrence: Rule['name'] = ({ thread, seq }, field) => field && `${thread}:${field}:${seq}`;

/** A teammate's preference is theirs, whatever their own log calls its user. */
function userOf(event: LogEvent): string {
  const [origin, stated] = [originOf(event), textField(event.payload, 'userId')];
  if (!origin || origin.isSamePerson) return stated ?? event.actor;
  return stated && stated !== 'user' ? `${stated} (${origin.author})` : origin.author;
}

function taskName(event: LogEvent): string {
  const origin = originOf(event);
  return origin ? travellingTaskName(origin.record) : `task_${event.seq}`;
}

const goalLink: Rule['links'] = ({ payload }, task) => [
  link('goal', textField(payload, 'goalTitle', 'goal'), (goal) => [goal, 'has_task', task]),
];

/** The things that another tool's fact is about, and the relation that it states between them. */
const importedLinks: Rule['links'] = ({ payload }, fact) => {
  const [subject, object] = [textField(payload, 'subject'), textField(payload, 'object')];
  const relation = textField(payload, 'relation');
  return [
    ...[subject, object].map((name) => link('entity', name, (thing) => [fact, 'about', thing])),
    subject && relation
      ? link('entity', object, (target) => [{ type: 'entity', name: subject }, relation, target])
      : undefined,
  ];
};

function outcomeInWords(payload: JsonObject): string {
  const [outcome = 'passed', exitCode] = [
    textField(payload, 'outcome'),
    textField(payload, 'exit_code'),
  ];
  if (outcome === 'failed' && exitCode && exitCode !== '0') return `failed, exit ${exitCode}`;
  return outcome.replace('no_match', 'no match').replace('unknown', 'outcome unknown');
}

/** Chunks of the same lines need names of their own, or each would retire the one before it. */
function linesOf(chunk: JsonObject): string {
  const [start = 1, end = 1, part] = ['start_line', 'end_line', 'part'].map((field) =>
    textField(chunk, field),
  );
  return `${start}-${end}${part ? ` part ${part}` : ''}`;
}

const OUTPUT_FIELDS = ['stdout_excerpt', 'stderr_excerpt'];
/** A captured edit's summary begins by saying what its headline does. */
const EDIT_HEADING = /^[A-Z][a-z]+ (.+?)(?::\n|$)/;

const skill: Rule = {
  entityType: 'skill',
  nameFields: ['skill_id', 'name'],
  fromActor: 'wrote_skill',
};

export const RULES: Readonly<Record<string, Rule>> = {
  'decision.made': {
    entityType: 'decision',
    nameFields: ['decision', 'title', 'summary'],
    suggestedFields: ['decision', 'rationale'],
    fromActor: 'made_decision',
    fromTask: 'has_decision',
  },
  'rule.declared': {
    entityType: 'rule',
    nameFields: ['rule'],
    suggestedFields: ['rule'],
    fromActor: 'declared_rule',
  },
  'user.preference_changed': {
    entityType: 'preference',
    nameFields: ['key'],
    suggestedFields: ['key', 'value'],
    name: (event, key) => key && `${userOf(event)}:${key}`,
    headline: (event, key = '') =>
      `${userOf(event)} prefers ${key}=${describeValue(event.payload.value)}`,
    shows: ['userId', 'value'],
    links: (event, preference) => [
      [
        { type: 'user', name: userOf(event) },
        `has_${textField(event.payload, 'key') ?? ''}`,
        preference,
      ],
    ],
  },
  'goal.created': {
    entityType: 'goal',
    nameFields: ['title'],
    suggestedFields: ['title', 'description'],
    fromActor: 'created_goal',
  },
  'task.proposed': {
    entityType: 'task',
    nameFields: ['taskId', 'task_id'],
    suggestedFields: ['taskId', 'summary', 'goalTitle'],
    name: (event, id) => id ?? taskName(event),
    properties: () => ({ status: 'open' }),
    fromActor: 'proposed_task',
    links: goalLink,
  },
  'task.completed': {
    entityType: 'task',
    nameFields: ['taskId', 'task_id', 'task'],
    suggestedFields: ['taskId', 'summary'],
    headline: (_event, id = '') => `${id} (completed)`,
    properties: () => ({ status: 'completed' }),
    fromActor: 'completed_task',
    links: goalLink,
  },
  'issue.diagnosed': {
    entityType: 'issue',
    nameFields: ['issue', 'title', 'summary'],
    suggestedFields: ['issue', 'root_cause', 'fix'],
    fromActor: 'diagnosed_issue',
    fromTask: 'has_issue',
  },
  'verification.recorded': {
    entityType: 'verification',
    nameFields: ['command'],
    suggestedFields: ['command', 'outcome'],
    fromActor: 'recorded_verification',
    fromTask: 'has_verification',
  },
  'handoff.created': {
    entityType: 'handoff',
    nameFields: ['title', 'summary'],
    suggestedFields: ['title', 'summary', 'next_steps'],
    fromActor: 'created_handoff',
  },
  'context.policy': {
    entityType: 'context_policy',
    nameFields: ['source'],
    name: ({ payload }, source) =>
      source && [textField(payload, 'project'), source].filter(Boolean).join(':'),
    shows: ['project'],
    fromActor: 'set_context_policy',
  },
  'note.added': {
    entityType: 'note',
    nameFields: ['key'],
    headline: ({ payload }, key) => [key, textField(payload, 'title')].filter(Boolean).join(': '),
    shows: ['title'],
    fromActor: 'wrote_note',
  },
  'fact.imported': {
    entityType: 'fact',
    nameFields: ['key', 'text'],
    headline: ({ payload }, name = '') => textField(payload, 'text') ?? name,
    shows: ['text', 'subject', 'relation', 'object'],
    links: importedLinks,
  },
  'skill.proposed': skill,
  'skill.revised': skill,
  'document.indexed': {
    entityType: 'document',
    kind: 'observation',
    nameFields: ['path'],
    name: ({ payload }, path) => path && `${path}:${linesOf(payload)}`,
    shows: ['part', 'imported_from', 'written_by'],
    links: ({ payload }, chunk) => [
      link('file', textField(payload, 'path'), (file) => [chunk, 'part_of', file]),
    ],
  },
  'command.completed': {
    entityType: 'command_run',
    kind: 'observation',
    nameFields: ['command'],
    name: occurrence,
    headline: ({ payload }, command = '') => `$ ${command} (${outcomeInWords(payload)})`,
    body: (payload) => OUTPUT_FIELDS.flatMap((field) => textField(payload, field) ?? []).join('\n'),
    shows: ['outcome', 'exit_code', ...OUTPUT_FIELDS],
    properties: ({ outcome = null }) => ({ outcome }),
    fromSession: 'completed_command',
    fromTask: 'observed_command',
    links: ({ payload }, run) => [
      link('command', textField(payload, 'command'), (command) => [run, 'run_of', command]),
    ],
  },
  'file.edit.applied': {
    entityType: 'file_edit',
    kind: 'observation',
    nameFields: ['path'],
    name: occurrence,
    headline: ({ payload }, path = '') =>
      `${textField(payload, 'operation') ?? 'modified'} ${path}`,
    body: (payload) =>
      describeValue(payload.summary).replace(EDIT_HEADING, (heading, path) =>
        path === payload.path ? '' : heading,
      ),
    shows: ['operation', 'summary'],
    fromSession: 'applied_file_edit',
    fromTask: 'observed_file_edit',
    links: ({ payload }, edit) => [
      link('file', textField(payload, 'path'), (file) => [edit, 'edited', file]),
    ],
  },
  'tool.call.completed': {
    entityType: 'tool_call',
    kind: 'observation',
    nameFields: ['tool_name'],
    name: ({ thread, payload, seq }, tool) =>
      tool && `${thread}:${tool}:${textField(payload, 'call_id') ?? seq}`,
    headline: ({ payload }, tool = '') => `${tool} (${textField(payload, 'status') ?? 'ok'})`,
    body: (payload) => describeValue(payload.result_summary),
    shows: ['status', 'result_summary', 'form'],
    fromSession: 'completed_tool_call',
    fromTask: 'observed_tool_call',
  },
  // No edges to files: a long history would crowd all else out of a walk from one.
  [COMMIT_EVENT]: {
    entityType: 'commit',
    kind: 'observation',
    name: (event) => commitOf(event)?.hash,
    headline: (event) => {
      const commit = commitOf(event);
      return commit ? commitText(commit) : '';
    },
    shows: 'author message added modified deleted renamed file_count reverts'.split(' '),
  },
  'llm.packet.completed': {
    entityType: 'llm_packet',
    kind: 'observation',
    name: ({ thread, seq }) => `${thread}:packet:${seq}`,
    headline: ({ payload }) => `call to ${textField(payload, 'model') ?? 'a model'}`,
    shows: ['model', 'provider_path', 'status_code', 'usage', 'message_count'],
  },
  'hook.checkpoint': {
    entityType: 'hook_checkpoint',
    kind: 'observation',
    name: ({ thread, seq }) => `${thread}:checkpoint:${seq}`,
    headline: () => 'checkpoint',
    shows: ['trigger'],
    fromSession: 'recorded_checkpoint',
    fromTask: 'has_checkpoint',
  },
  'session.genesis': {
    entityType: 'workspace',
    kind: 'bookkeeping',
    nameFields: ['root'],
    name: ({ thread }, root) => root ?? thread,
    fromSession: 'initialized_workspace',
  },
  'session.ended': {
    entityType: 'session_end',
    kind: 'bookkeeping',
    name: ({ thread, seq }) => `${thread}:ended:${seq}`,
    fromSession: 'ended_session',
  },
};

/** For an unknown type, or a known one whose name is missing: the event is still searchable. */
export const FALLBACK_RULE: Rule = {
  entityType: 'event',
  name: ({ type, seq }) => `event:${type}:${seq}`,
  headline: ({ type }) => type,
};

const KINDS = new Map(Object.values(RULES).map((rule) => [rule.entityType, rule.kind]));

export function kindOf(entityType: string): FactKind {
  return KINDS.get(entityType) ?? 'knowledge';
}
