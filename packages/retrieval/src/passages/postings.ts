import type { Ledger } from '@zaxy/projection';

// A term's postings are varints: (gap to the previous seq) * 4 + min(count, 4) - 1, then the
// count itself when it is 4 or more. A zero restarts the gaps, so that lists can be concatenated.

export const postingsKey = (term: string): string => `post:${term}`;

const MAX_VARINT_BYTES = 5;
let scratch = new Uint8Array(1024);

function putVarint(value: number, start: number): number {
  let at = start;
  let rest = value;
  for (; rest > 127; rest >>>= 7) scratch[at++] = (rest & 127) | 128;
  scratch[at] = rest;
  return at + 1;
}

/** `pairs` is a seq, its count, the next seq, its count, and so on. */
export function encodePostings(pairs: readonly number[]): Uint8Array {
  const most = pairs.length * MAX_VARINT_BYTES + 1;
  if (most > scratch.length) scratch = new Uint8Array(2 * most);
  let size = putVarint(0, 0);
  for (let at = 0, previous = 0; at < pairs.length; at += 2) {
    const seq = pairs[at] ?? 0;
    const count = pairs[at + 1] ?? 0;
    size = putVarint((seq - previous) * 4 + Math.min(count, 4) - 1, size);
    if (count >= 4) size = putVarint(count, size);
    previous = seq;
  }
  return scratch.slice(0, size);
}

export interface Postings {
  seqs: Uint32Array;
  counts: Float32Array;
}

/** The first `most` postings up to the event `upTo`. */
export function decodePostings(bytes: Uint8Array, upTo: number, most = bytes.length): Postings {
  const room = Math.min(most, bytes.length);
  const [seqs, counts] = [new Uint32Array(room), new Float32Array(room)];
  let [at, seq, size] = [0, 0, 0];
  const varint = (): number => {
    let value = 0;
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = bytes[at++] ?? 0;
      value |= (byte & 127) << shift;
    }
    return value >>> 0;
  };
  while (at < bytes.length && size < room) {
    const code = varint();
    seq = code === 0 ? 0 : seq + (code >>> 2);
    if (seq > upTo) break;
    if (code === 0) continue;
    seqs[size] = seq;
    counts[size++] = (code & 3) === 3 ? varint() : (code & 3) + 1;
  }
  return { seqs: seqs.subarray(0, size), counts: counts.subarray(0, size) };
}

/** The events whose passage holds the term. */
export function passagesWithTerm({ map, upTo }: Ledger, term: string): Uint32Array {
  return decodePostings(map.get(postingsKey(term)), upTo).seqs;
}
