import { MASK, type EventDraft } from '@zaxy/eventloom';
import { digest } from '../model.js';

// A recording hook loads this file and `captured/`, and no other part of the package.

/** Says that turns which the log has once were seen twice. */
export const PAIRING_EVENT = 'hook.paired';

/** Lists the records of turns that the user rolled back, rewound or edited away. */
export const UNDONE_EVENT = 'transcript.undone';

/** What the ledger keeps of an imported record's id. */
export function recordKey(recordId: string): string {
  return digest(recordId);
}

/** Release 0.1 masked the end of a chat turn's id if the title read like "the password is wrong". */
export function recordIdOf({ payload }: EventDraft): string | undefined {
  const { record_id: id, source, conversation, turn_index: index } = payload;
  if (typeof id !== 'string') return undefined;
  return source === 'chat' && id.includes(MASK)
    ? `chat:${String(conversation)}#${String(index)}`
    : id;
}

/** The words of a turn or a rule; undefined for any other event. */
export function spokenText({ type, payload }: EventDraft): string | undefined {
  const text =
    type === 'transcript.turn' ? payload.content : type === 'rule.declared' && payload.rule;
  return typeof text === 'string' ? text : undefined;
}
