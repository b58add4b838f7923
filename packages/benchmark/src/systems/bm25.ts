import { formatTime, parseTime, shortCitation } from '@zaxy/eventloom';
import { countTokens } from '@zaxy/memory';
import { clip, singleLine } from '@zaxy/text';
import type { Corpus, Entry } from '../corpus.js';
import { PROMPT_TOKENS, RANKED_HITS, type Reply, type Returned, type System } from '../model.js';
import { plainWords } from '../words.js';
import { timed } from './timed.js';

const [K1, B] = [1.2, 0.75];
/** Whole turns would fill the budget after a few hits, which would flatter Zaxy. */
const ITEM_CHARACTERS = 600;

/** Textbook BM25. It shares no code with the ranking that it is set against. */
class Index {
  /** For each word: a passage's number, its count, the next passage's number, and so on. */
  private readonly postings = new Map<string, number[]>();
  private readonly lengths: number[];
  private readonly meanLength: number;

  constructor(
    private readonly entries: readonly Entry[],
    private readonly split: (text: string) => string[],
  ) {
    this.lengths = entries.map(({ text }, at) => this.add(text, at));
    this.meanLength = this.lengths.reduce((sum, length) => sum + length, 0) / entries.length;
  }

  search(query: string, latest: number): Entry[] {
    const scores = new Map<number, number>();
    for (const word of new Set(this.split(query))) {
      const list = this.postings.get(word) ?? [];
      const holders = list.length / 2;
      const idf = Math.log(1 + (this.entries.length - holders + 0.5) / (holders + 0.5));
      for (let at = 0; at < list.length; at += 2) {
        const [id, count] = [list[at] ?? 0, list[at + 1] ?? 0];
        const norm = K1 * (1 - B + (B * (this.lengths[id] ?? 0)) / this.meanLength);
        scores.set(id, (scores.get(id) ?? 0) + (idf * count * (K1 + 1)) / (count + norm));
      }
    }
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .flatMap(([id]) => this.entries[id] ?? [])
      .filter(({ time }) => time <= latest)
      .slice(0, RANKED_HITS);
  }

  private add(text: string, id: number): number {
    const words = this.split(text);
    for (const word of words) {
      const list = this.postings.get(word);
      if (!list) this.postings.set(word, [id, 1]);
      else if (list[list.length - 2] === id) list.push((list.pop() ?? 0) + 1);
      else list.push(id, 1);
    }
    return words.length;
  }
}

function pack(found: readonly Entry[]): Pick<Reply, 'hits' | 'prompt' | 'shown'> {
  const shown: Returned[] = [];
  let [prompt, left] = ['', PROMPT_TOKENS];
  for (const { event, text, time, role } of found) {
    const [citation, content] = [shortCitation(event), clip(singleLine(text), ITEM_CHARACTERS)];
    const line = `- ${formatTime(time).slice(0, 10)} ${role}: ${content} [${citation}]\n`;
    left -= countTokens(line);
    if (left < 0) break;
    prompt += line;
    shown.push({ citation, content });
  }
  const hits = found.map(({ event, text }) => ({ citation: shortCitation(event), content: text }));
  return { hits, prompt, shown };
}

/** The baseline gets the same passages, budget and line format, and an as-of filter. */
export function bm25({ entries }: Pick<Corpus, 'entries'>, split = plainWords): System {
  const index = new Index(entries, split);
  return async ({ text, asOf }) => {
    const latest = asOf === undefined ? Infinity : parseTime(asOf, 'as_of');
    const { result, ...times } = await timed(() => pack(index.search(text, latest)));
    return { ...result, ...times };
  };
}
