import { isObject, tryParseCitation, type EventDraft } from '@zaxy/eventloom';
import { originOf } from './origin.js';

/** Words of an earlier event, on which a fact rests. */
export interface Quote {
  citation: string;
  text: string;
}

/** In place of a citation: the newest of the user's turns that holds the text. */
export const LATEST_TURN = 'latest';

function isQuote(value: unknown): value is Quote {
  if (!isObject(value) || typeof value.text !== 'string') return false;
  const { citation } = value;
  if (typeof citation !== 'string') return false;
  return citation === LATEST_TURN || tryParseCitation(citation) !== undefined;
}

/** Undefined for a `quotes` of any other shape, which is plain data. */
export function quotesOf({ quotes }: Record<string, unknown>): Quote[] | undefined {
  return Array.isArray(quotes) && quotes.length > 0 && quotes.every(isQuote) ? quotes : undefined;
}

/** As `entered_via`: the mark of an event that an agent appended, whatever actor it named. */
export const APPENDED = 'append';

export function isFromAgent({ actor, payload }: EventDraft): boolean {
  return payload.entered_via === APPENDED || /assistant|agent|claude|codex/i.test(actor);
}

/** Whether a rule is an agent's own, with no words of the user's to show for it. */
export function isAgentsRule(event: EventDraft): boolean {
  if (event.type !== 'rule.declared' || !isFromAgent(event)) return false;
  return !quotesOf(event.payload) && !originOf(event)?.wasQuoted;
}
