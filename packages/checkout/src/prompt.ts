import { formatTime } from '@zaxy/eventloom';
import type { Hit } from '@zaxy/retrieval';
import { excerpt } from './excerpt.js';
import { inert, renderLine, type Annotate, type Item } from './lines.js';
import { countTokens } from './tokens.js';
import { ANSWER_FROM } from './verdict.js';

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
/** By rank. The best few hits are the likeliest to hold the answer, wherever in them it is. */
const LEADING_CHARACTERS = [1500, 1000, 1000];
const EXCERPT_CHARACTERS = 480;
const SHORTEST_EXCERPT = 100;
/** Hits that score below this share of the best are noise that the model would pay for. */
const RELEVANCE_FLOOR = 0.2;
/** Once a stated fact answers the question, only its rivals are worth their tokens. */
const [RIVAL_SCORE, RIVAL_SUPPORT] = [0.35, 0.8];
const SMALLEST_LINE_TOKENS = 20;
/** Hardly any text is denser, so a line that would not fit at this rate is not even cut. */
const CHARACTERS_PER_TOKEN = 6;

const isFact = ({ passage }: Item): boolean => passage.role === 'fact';

/** Whether a hit may add to a fact that answers: it matches about as well, or more than words found it. */
function rivals(best: Hit, { score, support, lanes, signals }: Hit): boolean {
  const isLinked = signals.graphLink !== undefined || lanes.includes('vector');
  return score >= best.score * RIVAL_SCORE && (isLinked || support >= best.support * RIVAL_SUPPORT);
}

function relevantOf(hits: readonly Hit[]): Hit[] {
  const [best] = hits;
  if (!best) return [];
  const isSettled = isFact(best) && best.support >= ANSWER_FROM;
  const outputs = new Set<string>();
  // A reranker lifts only the hits that it reads, which must not sink the others.
  const matchOf = ({ score, signals }: Hit): number => score - (signals.reranker ?? 0);
  const floor = Math.max(...hits.map(matchOf)) * RELEVANCE_FLOOR;
  return hits.filter((hit) => {
    const { role, text } = hit.passage;
    // A command that was run again with the same result says nothing new.
    if (role === 'tool' && outputs.has(text)) return false;
    outputs.add(text);
    return isSettled ? rivals(best, hit) : matchOf(hit) >= floor;
  });
}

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
    const least = Math.min(characters, item.passage.text.length) / CHARACTERS_PER_TOKEN;
    if (!shrink && least > budget.left - keep) return [];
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

  const relevant = relevantOf(request.hits);
  const keptForHits = relevant.length === 0 ? 0 : maxTokens * (1 - WORKING_SET_SHARE);
  const workingSet = request.workingSet
    .filter(({ event }) => !relevant.some((hit) => hit.event.seq === event.seq))
    .flatMap((item) => fit(item, headings.workingSet, WORKING_SET_CHARACTERS, false, keptForHits));
  const hits = relevant.flatMap((hit, index) => {
    const characters = LEADING_CHARACTERS[index] ?? EXCERPT_CHARACTERS;
    return fit(
      hit,
      isFact(hit) ? headings.facts : headings.evidence,
      characters,
      index < LEADING_CHARACTERS.length,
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
