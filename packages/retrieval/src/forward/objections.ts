import type { Caveat, Hit } from '../contracts.js';
import { ASKS_TO_REVERT, OBJECTS, RETRACTS, REVERTED } from '../cues.js';
import { KINDS } from '../passages/kinds.js';
import type { Sequel, Trail } from './trail.js';

/** People object first, and explain or paste afterwards. */
const OPENING_CHARACTERS = 200;

function reactionIn({ passage }: Hit): Caveat | undefined {
  const opening = passage.text.slice(0, OPENING_CHARACTERS);
  if (ASKS_TO_REVERT.test(opening)) return 'reverted';
  return OBJECTS.test(opening) ? 'objected' : undefined;
}

function admissionIn({ passage }: Hit): Caveat | undefined {
  const opening = passage.text.slice(0, OPENING_CHARACTERS);
  if (RETRACTS.test(opening)) return 'retracted';
  return REVERTED.test(opening) ? 'reverted' : undefined;
}

/** The next prompt and its reply, if either of them takes back what the hit's exchange did. */
export async function objectionTo(hit: Hit, trail: Trail): Promise<Sequel | undefined> {
  const { exchanges, exchangeOf, columns } = trail.findings.table;
  const { seq } = hit.event;
  const next = exchanges.next[exchangeOf[seq] ?? 0] ?? 0;
  if (next === 0 || columns.kind[seq] === KINDS.lookup) return undefined;
  const prompt = await trail.after(hit, exchanges.requests[next] ?? 0);
  const reply = await trail.after(hit, exchanges.replies[next] ?? 0);
  const reaction = prompt && reactionIn(prompt);
  const caveat = (reply && admissionIn(reply)) ?? reaction;
  // The user objects to what the agent did, and not to their own request or to a tool's output.
  const isTakenBack = caveat === 'reverted' || hit.passage.role === 'assistant';
  if (!caveat || !isTakenBack) return undefined;
  const passages = [reaction && prompt, reply].filter((each) => each !== undefined);
  return { caveat, passages: passages.map((later) => [later, trail.excerpts.of(later)[0]]) };
}
