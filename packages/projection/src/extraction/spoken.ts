import type { EventDraft } from '@zaxy/eventloom';

// A recording hook loads this file and no other of the package.

/** Says that turns which the log has once were seen twice. */
export const PAIRING_EVENT = 'hook.paired';

/** The words of a turn or a rule; undefined for any other event. */
export function spokenText({ type, payload }: EventDraft): string | undefined {
  const text =
    type === 'transcript.turn' ? payload.content : type === 'rule.declared' && payload.rule;
  return typeof text === 'string' ? text : undefined;
}
