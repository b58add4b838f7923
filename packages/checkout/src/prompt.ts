import { formatTime } from '@zaxy/eventloom';
import type { Hit } from '@zaxy/retrieval';
import { excerpt } from './excerpt.js';
import { inert, renderLine, type Annotate, type Item } from './lines.js';
import { countTokens } from './tokens.js';

export interface PromptRequest {
  /** Best first. */
  hits: readonly Hit[];
  termWeights: ReadonlyMap<string, number>;
  /** Most important first. */
  workingSet: readonly Item[];
  maxTokens: number;
  asOf?: number;
  /** The git branch in use: work from another is labelled. */
  branch?: string;
  annotate?: Annotate;
}

export interface Shown<T extends Item> {
  item: T;
  /** The part of its text that the prompt holds. */
  text: string;
  line: string;
}

export interface Prompt {
  text: string;
  tokens: number;
  workingSet: Shown<Item>[];
  /** Best first. */
  hits: Shown<Hit>[];
}

const TITLE = '# Memory Checkout';
const WORKING_SET_SHARE = 0.25;
const WORKING_SET_CHARACTERS = 300;
const EXCERPT_CHARACTERS = 600;
/** The best few hits are the likeliest to hold the answer, wherever in them it is. */
const LEADING_HITS = 2;
const LEADING_EXCERPT_CHARACTERS = 1200;
const SHORTEST_EXCERPT = 100;
/** Hits that score below this share of the best are noise that the model would pay for. */
const RELEVANCE_FLOOR = 0.2;
const SMALLEST_LINE_TOKENS = 20;

const isFact = ({ passage }: Item): boolean => passage.role === 'fact';

class Budget {
  private readonly opened = new Set<string>();

  constructor(public left: number) {}

  /** Pays for a line, and for its heading the first time, if both fit. */
  spend(heading: string, line: string, keep = 0): boolean {
    const cost =
      countTokens(`${line}\n`) + (this.opened.has(heading) ? 0 : countTokens(`${heading}\n`));
    if (cost > this.left - keep) return false;
    this.left -= cost;
    this.opened.add(heading);
    return true;
  }
}

/** Fills the budget with whole, cited lines. The count is exact, and never above `maxTokens`. */
export function buildPrompt(request: PromptRequest): Prompt {
  const { termWeights, maxTokens, asOf } = request;
  const headings = {
    workingSet: '## Working Set',
    facts: asOf === undefined ? '## Current Facts' : `## Facts as of ${formatTime(asOf)}`,
    evidence: '## Evidence (oldest first)',
  };
  const budget = new Budget(maxTokens - countTokens(`${TITLE}\n`));
  const fit = <T extends Item>(
    item: T,
    heading: string,
    characters: number,
    shrink: boolean,
    keep = 0,
  ): Shown<T>[] => {
    const whole = inert(item.passage.text);
    for (
      let length = characters;
      length >= SHORTEST_EXCERPT && budget.left - keep >= SMALLEST_LINE_TOKENS;
      length >>= 1
    ) {
      const text = excerpt(whole, termWeights, length);
      const line = renderLine(item, text, request);
      if (budget.spend(heading, line, keep)) return [{ item, text, line }];
      if (!shrink) break;
    }
    return [];
  };

  const floor = (request.hits[0]?.score ?? 0) * RELEVANCE_FLOOR;
  const relevant = request.hits.filter(({ score }) => score >= floor);
  const keptForHits = relevant.length === 0 ? 0 : maxTokens * (1 - WORKING_SET_SHARE);
  const workingSet = request.workingSet
    .filter(({ event }) => !relevant.some((hit) => hit.event.seq === event.seq))
    .flatMap((item) => fit(item, headings.workingSet, WORKING_SET_CHARACTERS, false, keptForHits));
  const hits = relevant.flatMap((hit, index) => {
    const characters = index < LEADING_HITS ? LEADING_EXCERPT_CHARACTERS : EXCERPT_CHARACTERS;
    return fit(
      hit,
      isFact(hit) ? headings.facts : headings.evidence,
      characters,
      index < LEADING_HITS,
    );
  });

  const evidence = hits
    .filter(({ item }) => !isFact(item))
    .sort((a, b) => a.item.validFrom - b.item.validFrom || a.item.event.seq - b.item.event.seq);
  const section = (heading: string, shown: Shown<Item>[]): string[] =>
    shown.length === 0 ? [] : [heading, ...shown.map(({ line }) => line)];
  const lines = [
    ...(budget.left >= 0 ? [TITLE] : []),
    ...section(headings.workingSet, workingSet),
    ...section(
      headings.facts,
      hits.filter(({ item }) => isFact(item)),
    ),
    ...section(headings.evidence, evidence),
  ];
  // No token spans a line break here, so the lines' counts add up.
  const text = lines.map((line) => `${line}\n`).join('');
  return { text, tokens: text ? maxTokens - budget.left : 0, workingSet, hits };
}
