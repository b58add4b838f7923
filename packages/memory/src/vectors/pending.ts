import type { EventLog, LogEvent } from '@zaxy/eventloom';
import { extract, type Ledger } from '@zaxy/projection';
import { PassageTable, type VectorCoverage } from '@zaxy/retrieval';
import { chunksOf, isStatedFact, type VectorFile } from '@zaxy/retrieval/vectors';
import { noteIn } from '../base/note-content.js';

export const BATCH_PASSAGES = 64;
/** A batch stops growing here, so that a few long notes do not make one very long step. */
const BATCH_CHUNKS = 256;

/** A note's body is cut up by itself, so that it is embedded once under any number of keys. */
export function chunksIn(event: LogEvent): string[] {
  const { passage } = extract(event);
  if (!passage) return [];
  const note = noteIn(event);
  const texts = note ? [note.body, note.title ?? ''] : [passage.text];
  return texts.flatMap((text) => chunksOf({ ...passage, text }));
}

/** A passage with chunks of both kinds counts as skipped. */
export function refusedIn(file: VectorFile): { seq: number; outcome: 'skipped' | 'shortened' }[] {
  return Array.from(file.refusals, ([seq, refusals]) => ({
    seq,
    outcome: refusals.some(([, outcome]) => outcome === 'skipped') ? 'skipped' : 'shortened',
  }));
}

export function coverageOf(file: VectorFile, ledger: Ledger): VectorCoverage {
  const { passages } = PassageTable.of(ledger);
  const settled = Math.min(file.passages.size, passages);
  const skipped = refusedIn(file).filter(({ outcome }) => outcome === 'skipped').length;
  const shortened = file.refusals.size - skipped;
  return {
    model: file.space.model,
    embedded: settled - skipped,
    passages,
    ...(skipped > 0 && { skipped }),
    ...(shortened > 0 && { shortened }),
  };
}

/** The passages that the model has not been given yet. */
export const waitingIn = ({ passages, embedded, skipped = 0 }: VectorCoverage): number =>
  passages - embedded - skipped;

/** What is most worth finding comes first: stated facts, then the rest from the newest. */
function missing(file: VectorFile, table: PassageTable): number[] {
  const [facts, rest]: [number[], number[]] = [[], []];
  for (let seq = table.lastSeq; seq > 0 && facts.length < BATCH_PASSAGES; seq--) {
    const list = isStatedFact(table, seq) ? facts : rest;
    if (list.length < BATCH_PASSAGES && table.columns.role[seq] && !file.passages.has(seq))
      list.push(seq);
  }
  return [...facts, ...rest].slice(0, BATCH_PASSAGES);
}

/** The next passages to embed, each with its chunks. One that fails its seal has none. */
export async function nextBatch(
  file: VectorFile,
  log: EventLog,
  ledger: Ledger,
): Promise<Map<number, string[]>> {
  const table = PassageTable.of(ledger);
  const seqs = missing(file, table);
  const events = await log.get(seqs.map((seq) => table.locate(seq)));
  const batch = new Map<number, string[]>();
  let count = 0;
  for (const [at, seq] of seqs.entries()) {
    const event = events[at];
    const chunks = event && ledger.isIntact(event) ? chunksIn(event) : [];
    if (batch.size > 0 && (count += chunks.length) > BATCH_CHUNKS) break;
    batch.set(seq, chunks);
  }
  return batch;
}
