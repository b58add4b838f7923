import { formatCitation } from '@zaxy/eventloom';
import { kindOf, toEntity, type Entity, type Ledger, type Relation } from '@zaxy/projection';
import { gistOf } from '../briefing/gist.js';
import type { Conversations } from './conversations.js';
import type { Explored } from './explore.js';
import { NAME_LENGTH } from './versions.js';

/** What a record of work did to its subject, by the relation that leads there. */
const VERBS: Partial<Record<string, string>> = { edited: 'edited', run_of: 'ran' };

export const isWork = ({ type }: Entity): boolean =>
  ['conversation', 'file', 'command'].includes(type);

/** A run or an edit lies between its conversation and its subject. This joins the two directly. */
function folded(ledger: Ledger, relation: Relation, centre: Entity): Relation {
  const { fact, edges = [] } = ledger.entry(relation.seq) ?? {};
  if (!fact || kindOf(fact.entity.type) !== 'observation') return relation;
  const conversation = edges.find(({ source }) => source.type === 'conversation')?.source;
  const step = centre.type === 'conversation' ? edges.find(({ type }) => VERBS[type]) : relation;
  if (!conversation || !step) return relation;
  const type = VERBS[step.type] ?? 'referred_to';
  return { ...relation, source: conversation, type, target: step.target };
}

function workOn(ledger: Ledger, centre: Entity): Relation[] {
  const work = Array.from(ledger.relationsOf(centre.id), (each) => folded(ledger, each, centre));
  // That a conversation read a file which it edited goes without saying.
  const editors = new Set(work.flatMap(({ type, source }) => (type === 'edited' ? source.id : [])));
  return work.filter(({ type, source }) => type !== 'referred_to' || !editors.has(source.id));
}

/** One relation to each other conversation that edited a same file, from when both had. */
function sharedFiles(ledger: Ledger, centre: Entity, work: Relation[]): Relation[] {
  const isEdit = ({ type, source }: Relation): boolean =>
    type === 'edited' && source.type === 'conversation';
  // Newest first, so the first edit of each file is the one that stays.
  const firstEdits = new Map(work.filter(isEdit).map((edit) => [edit.target.id, edit]));
  const shared = new Map<string, Relation>();
  for (const own of firstEdits.values()) {
    for (const other of workOn(ledger, own.target).filter(isEdit)) {
      const { source: target } = other;
      const later = other.validFrom > own.validFrom ? other : own;
      const since = shared.get(target.id)?.validFrom ?? Infinity;
      if (target.id !== centre.id && later.validFrom < since)
        shared.set(target.id, { ...later, source: centre, type: 'shares_files_with', target });
    }
  }
  return [...shared.values()];
}

/** A tool's name alone does not tell one call from the next. */
function callLabel(ledger: Ledger, seq: number): string {
  const { fact, edges = [] } = ledger.entry(seq) ?? {};
  const tool = fact?.summary.split(' — ')[0]?.replace(/ \(ok\)$/, '');
  return [tool, edges.find(({ type }) => type === 'concerns')?.target.name].join(' ').trim();
}

/** All that touches a conversation, a file or a command, with nothing left out. */
export async function exploreWork(
  ledger: Ledger,
  conversations: Conversations,
  centre: Entity,
): Promise<Explored> {
  const relations = workOn(ledger, centre);
  const labels = new Map<string, string>();
  if (centre.type === 'conversation') {
    relations.push(...sharedFiles(ledger, centre, relations));
    for (const { event, passage, validFrom } of await conversations.promptsOf(centre.id)) {
      const citation = formatCitation(ledger.session, event);
      const target = toEntity({ type: 'request', name: citation });
      const stated = { seq: event.seq, ordinal: 0, citation, validFrom, validTo: null };
      relations.push({ ...stated, source: centre, type: 'asked', target, inference: null });
      labels.set(target.id, gistOf(passage, NAME_LENGTH));
    }
  }
  const entities = new Map([[centre.id, centre]]);
  for (const { source, target, seq } of relations) {
    entities.set(source.id, source).set(target.id, target);
    if (target.type === 'tool_call') labels.set(target.id, callLabel(ledger, seq));
  }
  return {
    entities: Array.from(entities.values(), (entity) => ({
      entity,
      versions: ledger.history(entity.id),
      label: labels.get(entity.id),
    })),
    relations,
    truncated: false,
    leftOut: 0,
  };
}
