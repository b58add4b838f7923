import { enlarged, termsOfWord, WordTable } from '@zaxy/text';
import { encodePostings, postingsKey } from './postings.js';
import { traitsOfText, traitsOfWord } from './traits.js';

/** Bounds its memory at about 40 MB. */
const MAX_WORDS = 400_000;

/**
 * Turns texts into postings. It outlives a batch, because analysing a word costs as much as
 * indexing a hundred occurrences of it.
 */
export class Vocabulary {
  private readonly words = new WordTable();
  private learned = 0;
  /** By word: where its entry in `entries` starts. An entry is its traits, then its terms. */
  private entryStarts = new Int32Array(1024);
  private entries = new Int32Array(1024);
  private readonly termNumbers = new Map<string, number>();
  private readonly keys: string[] = [];
  /** By term: where its newest posting is in `postings`; 0 for none. */
  private newest = new Int32Array(1024);
  /** Triples of a seq, a count, and where the term's posting before it is. */
  private postings = new Int32Array(1024);
  private filled = 1;
  private used: number[] = [];

  get isFull(): boolean {
    return this.words.size > MAX_WORDS;
  }

  /** Returns the number of terms in the text, and its traits. Texts must come in order of `seq`. */
  add(text: string, seq: number): [length: number, traits: number] {
    const found = this.words.scan(text);
    while (this.learned < this.words.size) this.learn(this.words.word(this.learned));
    const { entryStarts, entries } = this;
    let length = 0;
    let traits = traitsOfText(text);
    for (let index = 0; index < found.length; index++) {
      const word = found[index] ?? 0;
      const start = entryStarts[word] ?? 0;
      const end = entryStarts[word + 1] ?? 0;
      traits |= entries[start] ?? 0;
      for (let at = start + 1; at < end; at++) this.count(entries[at] ?? 0, seq);
      length += end - start - 1;
    }
    return [length, traits];
  }

  /** Hands over each term's postings since the last call. */
  drain(take: (key: string, bytes: Uint8Array) => void): void {
    const { postings, newest } = this;
    for (const term of this.used) {
      const pairs: number[] = [];
      for (let at = newest[term] ?? 0; at > 0; at = postings[at + 2] ?? 0) {
        pairs.push(postings[at + 1] ?? 0, postings[at] ?? 0);
      }
      newest[term] = 0;
      take(this.keys[term] ?? '', encodePostings(pairs.reverse()));
    }
    this.used = [];
    this.filled = 1;
  }

  private count(term: number, seq: number): void {
    const last = this.newest[term] ?? 0;
    if (last > 0 && this.postings[last] === seq) {
      this.postings[last + 1] = (this.postings[last + 1] ?? 0) + 1;
      return;
    }
    if (last === 0) this.used.push(term);
    const at = this.filled;
    if (at + 3 > this.postings.length) this.postings = enlarged(this.postings, 0);
    this.postings[at] = seq;
    this.postings[at + 1] = 1;
    this.postings[at + 2] = last;
    this.newest[term] = at;
    this.filled += 3;
  }

  private learn(word: string): void {
    const entry = [traitsOfWord(word), ...termsOfWord(word).map((term) => this.numberOf(term))];
    const start = this.entryStarts[this.learned] ?? 0;
    const end = start + entry.length;
    if (end > this.entries.length) this.entries = enlarged(this.entries, end);
    if (this.learned + 2 > this.entryStarts.length)
      this.entryStarts = enlarged(this.entryStarts, 0);
    this.entries.set(entry, start);
    this.entryStarts[++this.learned] = end;
  }

  private numberOf(term: string): number {
    let number = this.termNumbers.get(term);
    if (number === undefined) {
      number = this.keys.push(postingsKey(term)) - 1;
      this.termNumbers.set(term, number);
      if (number >= this.newest.length) this.newest = enlarged(this.newest, 0);
    }
    return number;
  }
}
