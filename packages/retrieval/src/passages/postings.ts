import type { Ledger } from '@zaxy/projection';

// A term's postings are varints: (gap to the previous seq) * 4 + min(count, 4) - 1, then the
// count itself when it is 4 or more. A zero restarts the gaps, so that lists can be concatenated.

export const postingsKey = (term: string): string => `post:${term}`;

/** Collects one term's occurrences, which must come in order of `seq`. */
export class PostingsBuilder {
  private readonly bytes: number[] = [0];
  private written = 0;
  private seq = 0;
  private count = 0;

  add(seq: number): void {
    if (seq !== this.seq) {
      this.endPosting();
      this.seq = seq;
    }
    this.count++;
  }

  finish(): Uint8Array {
    this.endPosting();
    return Buffer.from(this.bytes);
  }

  private endPosting(): void {
    if (this.count === 0) return;
    this.varint((this.seq - this.written) * 4 + Math.min(this.count, 4) - 1);
    if (this.count >= 4) this.varint(this.count);
    this.written = this.seq;
    this.count = 0;
  }

  private varint(value: number): void {
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes.push((rest & 127) | 128);
    this.bytes.push(rest);
  }
}

export interface Postings {
  seqs: Uint32Array;
  counts: Uint32Array;
}

/** The first `most` postings up to the event `upTo`. */
export function decodePostings(bytes: Uint8Array, upTo: number, most = bytes.length): Postings {
  const room = Math.min(most, bytes.length);
  const [seqs, counts] = [new Uint32Array(room), new Uint32Array(room)];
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
