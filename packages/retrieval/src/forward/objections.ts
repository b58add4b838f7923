import type { Caveat, Hit } from '../contracts.js';
import { ASKS_TO_REVERT, OBJECTS, RETRACTS, REVERTED } from '../cues.js';
import { KINDS } from '../passages/kinds.js';
import type { PassageTable } from '../passages/table.js';
import type { Sequel, Trail } from './trail.js';

/** People object first, and explain or paste afterwards. */
const OPENING_CHARACTERS = 200;
/** "Revert that" may come after a question or two about the change. */
const MAX_EXCHANGES = 3;

const openingOf = (hit: Hit | undefined): string =>
  hit?.passage.text.slice(0, OPENING_CHARACTERS) ?? '';

function hasEdits({ exchanges, exchangeOf, next, columns }: PassageTable, number: number): boolean {
  for (let seq = exchanges.requests[number] ?? 0; exchangeOf[seq] === number; seq = next[seq] ?? 0)
    if (columns.kind[seq] === KINDS.codeEdit || columns.kind[seq] === KINDS.proseEdit) return true;
  return false;
}

/** The next prompt and its reply, if either of them takes back what the hit's exchange did. */
export async function objectionTo(hit: Hit, trail: Trail): Promise<Sequel | undefined> {
  const { table } = trail.findings;
  const { requests, replies, next } = table.exchanges;
  const { seq } = hit.event;
  if (table.columns.kind[seq] === KINDS.lookup) return undefined;
  const isAgent = hit.passage.role === 'assistant';
  let number = table.exchangeOf[seq] ?? 0;
  const didEdit = hasEdits(table, number);
  // A request is not reverted by what follows, unless it was carried out.
  const isRevertible = didEdit || isAgent || !table.isWork(seq);
  for (let step = 0; step < (didEdit ? MAX_EXCHANGES : 1); step++) {
    if (step > 0 && hasEdits(table, number)) break;
    number = next[number] ?? 0;
    if (number === 0) break;
    const prompt = await trail.after(hit, requests[number] ?? 0);
    const reply = await trail.after(hit, replies[number] ?? 0);
    const [asked, answered] = [openingOf(prompt), openingOf(reply)];
    const isDirect = isAgent && step === 0;
    let caveat: Caveat | undefined;
    if (isRevertible && (ASKS_TO_REVERT.test(asked) || REVERTED.test(answered)))
      caveat = 'reverted';
    else if (isDirect && RETRACTS.test(answered)) caveat = 'retracted';
    else if (isDirect && OBJECTS.test(asked)) caveat = 'objected';
    const later = [prompt, reply].filter((each) => each !== undefined);
    if (caveat)
      return { caveat, passages: later.map((each) => [each, trail.excerpts.of(each)[0]]) };
  }
  return undefined;
}
