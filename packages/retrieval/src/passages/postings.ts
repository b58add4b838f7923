import type { Ledger } from '@zaxy/projection';
import { enlarged } from '@zaxy/text';

// A term's postings are varints: (gap to the previous seq) * 4 + min(count, 4) - 1, then the
// count itself when it is 4 or more. A zero restarts the gaps, so that lists can be concatenated.

export const postingsKey = (term: string): string => `post:${term}`;

const varintBytes = (value: number): number =>
  value < 128 ? 1 : ((38 - Math.clz32(value)) / 7) | 0;

function putVarint(bytes: Uint8Array, start: number, value: number): number {
  let at = start;
  let rest = value;
  for (; rest > 127; rest >>>= 7) bytes[at++] = (rest & 127) | 128;
  bytes[at] = rest;
  return at + 1;
}

const codeOf = (gap: number, count: number): number => gap * 4 + Math.min(count, 4) - 1;

/** Collects the postings of numbered terms, one text after another. */
export class PostingsWriter {
  /** Triples of a term, the gap since its last text, and its count, in the order of the texts. */
  private postings = new Int32Array(1024);
  private filled = 0;
  /** By term: the last text that holds it, or 0, and where that posting is. */
  private newest = new Int32Array(1024);
  private used: number[] = [];

  /** Counts one occurrence. Texts must come in order of `seq`. */
  add(term: number, seq: number): void {
    if (2 * term >= this.newest.length) this.newest = enlarged(this.newest, 2 * term + 2);
    const { newest, filled } = this;
    const last = newest[2 * term] ?? 0;
    if (last === seq) {
      const at = (newest[2 * term + 1] ?? 0) + 2;
      this.postings[at] = (this.postings[at] ?? 0) + 1;
      return;
    }
    if (last === 0) this.used.push(term);
    if (filled + 3 > this.postings.length) this.postings = enlarged(this.postings, 0);
    const { postings } = this;
    postings[filled] = term;
    postings[filled + 1] = seq - last;
    postings[filled + 2] = 1;
    newest[2 * term] = seq;
    newest[2 * term + 1] = filled;
    this.filled += 3;
  }

  /** Hands over each term's encoded postings since the last call. */
  drain(take: (term: number, bytes: Uint8Array) => void): void {
    const { postings, filled, used, newest } = this;
    // Each term's second slot holds its size first, and then where its next posting goes.
    for (const term of used) newest[2 * term + 1] = 1;
    for (let at = 0; at < filled; at += 3) {
      const slot = 2 * (postings[at] ?? 0) + 1;
      const count = postings[at + 2] ?? 0;
      const size = varintBytes(codeOf(postings[at + 1] ?? 0, count));
      newest[slot] = (newest[slot] ?? 0) + size + (count < 4 ? 0 : varintBytes(count));
    }
    let total = 0;
    for (const term of used) {
      const size = newest[2 * term + 1] ?? 0;
      newest[2 * term + 1] = total + 1;
      total += size;
    }
    const bytes = new Uint8Array(total);
    for (let at = 0; at < filled; at += 3) {
      const slot = 2 * (postings[at] ?? 0) + 1;
      const count = postings[at + 2] ?? 0;
      const next = putVarint(bytes, newest[slot] ?? 0, codeOf(postings[at + 1] ?? 0, count));
      newest[slot] = count < 4 ? next : putVarint(bytes, next, count);
    }
    let start = 0;
    for (const term of used) {
      take(term, bytes.subarray(start, (start = newest[2 * term + 1] ?? 0)));
      newest[2 * term] = 0;
    }
    this.used = [];
    this.filled = 0;
  }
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
