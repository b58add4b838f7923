import { chunkFile, type Manifest } from './manifest.js';
import { nextLink, parseRecords } from './record.js';
import { refusal } from './refusal.js';

/** A chain as far as it was verified: after each chunk, the count of records and the chain's hash. */
export type Checkpoint = [sha256: string, count: number, link: string];

/** The chunks that differ from those verified before, by their place. */
export function changedChunks({ chunks }: Manifest, known: readonly Checkpoint[]): number[] {
  return [...chunks.keys()].filter((at) => chunks[at] !== known[at]?.[0]);
}

/** Throws unless the chain is whole and continues `known`. `chunks` holds at least the changed ones. */
export function verifyChain(
  manifest: Manifest,
  chunks: ReadonlyMap<number, Buffer>,
  known: readonly Checkpoint[],
): Checkpoint[] {
  const rewritten = (): Error => refusal('was rewritten: records that it had published differ now');
  if (manifest.chunks.length < known.length) throw rewritten();
  let [count, link] = [0, ''];
  const checkpoints = manifest.chunks.map((hash, at): Checkpoint => {
    const [chunk, name] = [chunks.get(at), chunkFile(at)];
    const [, knownCount = count, knownLink = link] = known[at] ?? [];
    if (!chunk) {
      [count, link] = [knownCount, knownLink];
      return [hash, count, link];
    }
    let continues = count === knownCount;
    for (const record of parseRecords(chunk, name)) {
      [count, link] = [count + 1, nextLink(link, record)];
      if (count === knownCount) continues = link === knownLink;
    }
    if (!continues || (at < known.length - 1 && count !== knownCount)) throw rewritten();
    return [hash, count, link];
  });
  if (count !== manifest.count || link !== manifest.head)
    throw refusal('is damaged: its records do not make the chain that it signed');
  return checkpoints;
}
