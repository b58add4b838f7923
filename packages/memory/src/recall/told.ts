import type { Listener } from '@zaxy/agents';
import { countTokens } from '@zaxy/checkout';
import type { SessionContext } from '../context/context.js';

/** Stored text cannot spell a citation, and one of another workspace has a prefix. */
const OWN_CITATION = /(?<![\w:])e(\d+)#[\da-f]{4}\b/g;
const PERSONAL_CITATION = /\bpersonal:e\d+#[\da-f]{4}\b/g;
const MAX_NOTED = 100;

/**
 * What an activity record keeps of a text that an agent was given: its cost, and the events that it
 * cited. The text itself would outlive their erasure.
 */
export function toldOf(
  text: string,
  tokens = countTokens(text),
): { tokens: number; seqs: number[]; personal?: number } {
  const seqs = new Set(Array.from(text.matchAll(OWN_CITATION), ([, seq]) => Number(seq)));
  const personal = text.match(PERSONAL_CITATION)?.length;
  return { tokens, seqs: [...seqs].slice(0, MAX_NOTED), personal };
}

/** Records what a hook said in the midst of a conversation, if it said anything. */
export function noteTold(
  context: SessionContext,
  occasion: 'prompt' | 'tool',
  { conversation }: Listener,
  text: string,
): Promise<void> {
  const activity = { activity: 'checkout', occasion, conversation, ...(text && toldOf(text)) };
  return context.recordActivity('memory.checkout.completed', activity, text === '');
}
