import { analyseWord, enlarged, WordTable } from '@zaxy/text';

/** Bounds its memory at about 10 MB. */
const MAX_WORDS = 60_000;

let shared: NumberedTerms | undefined;

/** Reads texts as numbers of terms. With strings and sets, a checkout took twice as long. */
export class NumberedTerms {
  private readonly words = new WordTable();
  private readonly byWord: number[][] = [];
  private readonly numbers = new Map<string, number>();
  /** By term: the last call of `distinct` that met it. */
  private met = new Int32Array(1024);
  private calls = 0;

  /** One is kept from question to question, since most words recur. */
  static get shared(): NumberedTerms {
    if (!shared || shared.words.size > MAX_WORDS) shared = new NumberedTerms();
    return shared;
  }

  numberOf(term: string): number {
    let number = this.numbers.get(term);
    if (number === undefined) this.numbers.set(term, (number = this.numbers.size));
    return number;
  }

  /** The text's terms, in order. */
  of(text: string): number[] {
    const { words, byWord } = this;
    const found = words.scan(text);
    while (byWord.length < words.size)
      byWord.push(analyseWord(words.word(byWord.length)).map((term) => this.numberOf(term)));
    const terms: number[] = [];
    for (let at = 0; at < found.length; at++) {
      const own = byWord[found[at] ?? 0] ?? [];
      for (let part = 0; part < own.length; part++) terms.push(own[part] ?? 0);
    }
    return terms;
  }

  distinct(terms: readonly number[]): number[] {
    if (this.numbers.size > this.met.length) this.met = enlarged(this.met, this.numbers.size);
    const [{ met }, call] = [this, ++this.calls];
    return terms.filter((term) => met[term] !== call && (met[term] = call));
  }
}
