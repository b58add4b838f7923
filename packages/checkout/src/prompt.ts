import { formatTime, PERSONAL } from '@zaxy/eventloom';
import type { Hit } from '@zaxy/retrieval';
import type { Paragraph } from '@zaxy/retrieval/internal';
import { cutterOf } from './cutter.js';
import { citationOf, inert, type Annotate, type Item } from './lines.js';
import { joined, readable } from './readable.js';
import { Section, type Shown } from './section.js';
import { candidatesOf, isFact } from './selection.js';
import { countTokens } from './token-count.js';

export interface PromptRequest {
  /** Best first. */
  hits: readonly Hit[];
  termWeights: ReadonlyMap<string, number>;
  /** Most important first. */
  workingSet: readonly Item[];
  /** @internal How many rules hold, with all that personal memory adds, so that those left out are counted. */
  ruleCount?: number;
  maxTokens: number;
  asOf?: number;
  /** The git branch in use: work from another is labelled. */
  branch?: string;
  annotate?: Annotate;
}

export interface Prompt {
  text: string;
  tokens: number;
  workingSet: Shown<Item>[];
  /** Best first. */
  hits: Shown<Hit>[];
}

const TITLE = '# Memory Checkout';
const PERSONAL_HEADING = "## Personal Rules (where they differ, the project's go first)";
const WORKING_SET_SHARE = 0.25;
const WORKING_SET_CHARACTERS = 300;
/** By rank. The best few hits are the likeliest to hold the answer, wherever in them it is. */
const LEADING_CHARACTERS = [1500, 1000, 1000];
const EXCERPT_CHARACTERS = 480;
const SHORTEST_EXCERPT = 100;
const SMALLEST_LINE_TOKENS = 20;
/** Hardly any text is denser, so a line that would not fit at this rate is not even cut. */
const CHARACTERS_PER_TOKEN = 6;

/** Another paragraph will do as well, so one is not tried unless it is likely to fit. */
const PARAGRAPH_CHARACTERS_PER_TOKEN = 4.5;

/** A part of one may say the opposite of the whole, so it is shown whole or not at all. */
const isOrder = ({ fact, untrusted }: Item): boolean =>
  !untrusted && (fact?.entity.type === 'rule' || fact?.entity.type === 'preference');

const isPersonal = (item: Item): boolean => item.project === PERSONAL;

const moreRules = (count: number): string =>
  `## Rules Not Shown: ${count} (ask "What are the rules?")`;

/** The prompt while it is filled. */
class Draft {
  readonly workingSet: Section<Item>;
  readonly personal: Section<Item>;
  readonly facts: Section<Hit>;
  readonly evidence: Section<Hit>;
  /** The paragraphs shown of each hit, each as it is written. */
  readonly chosen = new Map<Hit, Map<Paragraph, string>>();
  /** Set aside for the count of the rules that are left out. */
  reserved = 0;
  private readonly titleTokens = countTokens(`${TITLE}\n`);

  constructor(private readonly request: PromptRequest) {
    const { asOf } = request;
    const facts = asOf === undefined ? '## Current Facts' : `## Facts as of ${formatTime(asOf)}`;
    this.workingSet = new Section('## Working Set', request);
    this.personal = new Section(PERSONAL_HEADING, request);
    this.facts = new Section(facts, request);
    this.evidence = new Section('## Evidence (oldest first)', request, true);
  }

  get sections(): (Section<Item> | Section<Hit>)[] {
    return [this.workingSet, this.personal, this.facts, this.evidence];
  }

  /** What is shown whatever the question. */
  get standing(): Shown<Item>[] {
    return [...this.workingSet.shown(), ...this.personal.shown()];
  }

  get left(): number {
    const spent = this.sections.reduce((sum, { tokens }) => sum + tokens, 0);
    return this.request.maxTokens - this.titleTokens - this.reserved - spent;
  }

  /** Shows up to so many characters of a text. With `shrink`, fewer if that is what fits. */
  addExcerpt<T extends Item>(
    section: Section<T>,
    item: T,
    characters: number,
    { shrink = false, keep = 0 },
  ): void {
    const room = this.left - keep;
    if (isOrder(item)) {
      section.put(item, inert(item.passage.text), room);
      return;
    }
    const least = Math.min(characters, item.passage.text.length) / CHARACTERS_PER_TOKEN;
    if (room < SMALLEST_LINE_TOKENS || (!shrink && least > room)) return;
    const cut = cutterOf(item, this.request.termWeights);
    for (let length = characters; length >= SHORTEST_EXCERPT; length >>= 1) {
      const text = cut(length);
      if (section.put(item, text, room) || !shrink) return;
    }
  }

  addParagraph(hit: Hit, paragraph: Paragraph): boolean {
    const { text: whole } = hit.passage;
    const { start, end } = paragraph;
    const shown = this.chosen.get(hit);
    const least =
      (end - start) / PARAGRAPH_CHARACTERS_PER_TOKEN + (shown ? 0 : SMALLEST_LINE_TOKENS / 2);
    if (least > this.left) return false;
    const written = readable(hit.passage, paragraph);
    const parts = new Map(shown).set(paragraph, written);
    const text = inert(joined(whole, [...parts.keys()], (each) => parts.get(each) ?? ''));
    const fits = written !== '' && this.evidence.put(hit, text, this.left);
    if (fits) this.chosen.set(hit, parts);
    return fits;
  }
}

/** Fills the budget with whole, cited lines. The count is exact, and never above `maxTokens`. */
export function buildPrompt(request: PromptRequest): Prompt {
  const { maxTokens } = request;
  const draft = new Draft(request);
  const candidates = candidatesOf(request.hits);
  const keep =
    candidates.length === 0
      ? request.ruleCount
        ? SMALLEST_LINE_TOKENS
        : 0
      : maxTokens * (1 - WORKING_SET_SHARE);
  const matched = new Set(candidates.map(({ hit }) => citationOf(hit)));
  for (const item of request.workingSet) {
    if (matched.has(citationOf(item))) continue;
    const section = isPersonal(item) ? draft.personal : draft.workingSet;
    draft.addExcerpt(section, item, WORKING_SET_CHARACTERS, { keep });
  }
  const isRule = (item: Item): boolean =>
    isPersonal(item)
      ? /^(?:rule|preference|context_policy)$/.test(item.fact?.entity.type ?? '')
      : item.fact?.entity.type === 'rule' && !item.untrusted;
  const unshownRules = (): number =>
    (request.ruleCount ?? 0) -
    [...draft.standing, ...draft.facts.shown()].filter(({ item }) => isRule(item)).length;
  const noteTokens = (): number =>
    unshownRules() > 0 ? countTokens(`${moreRules(unshownRules())}\n`) : 0;
  // In a tiny budget the answer comes first.
  const counts = noteTokens() <= Math.min(draft.left, (maxTokens * WORKING_SET_SHARE) / 2);
  if (counts) draft.reserved = noteTokens();
  candidates.forEach(({ hit, paragraph }, index) => {
    if (paragraph && (draft.addParagraph(hit, paragraph) || index > 0)) return;
    const section = isFact(hit) ? draft.facts : draft.evidence;
    const characters = paragraph ? undefined : LEADING_CHARACTERS[index];
    const shrink = index < LEADING_CHARACTERS.length;
    draft.addExcerpt(section, hit, characters ?? EXCERPT_CHARACTERS, { shrink });
  });

  const lines = [
    ...(draft.left >= 0 ? [TITLE] : []),
    ...draft.sections.flatMap((each) => each.lines()),
  ];
  if (counts) draft.reserved = noteTokens();
  if (draft.reserved > 0) lines.push(moreRules(unshownRules()));
  const text = lines.map((line) => `${line}\n`).join('');
  const hits = [...draft.facts.shown(), ...draft.evidence.shown()]
    .map((shown) => {
      const { text: whole } = shown.item.passage;
      const paragraphs = [...(draft.chosen.get(shown.item)?.keys() ?? [])];
      const asStored = ({ start, end }: Paragraph): string => inert(whole.slice(start, end));
      return paragraphs.length > 0
        ? { ...shown, text: joined(whole, paragraphs, asStored) }
        : shown;
    })
    .sort((a, b) => request.hits.indexOf(a.item) - request.hits.indexOf(b.item));
  const tokens = text ? maxTokens - draft.left : 0;
  return { text, tokens, workingSet: draft.standing, hits };
}
