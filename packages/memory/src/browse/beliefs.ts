import type { Item } from '@zaxy/checkout';
import { formatCitation, formatTime } from '@zaxy/eventloom';
import { textField, type MaybeReceived } from '@zaxy/projection';
import {
  isFromAgent,
  originMark,
  originOf,
  privateEvents,
  quotesOf,
  rivalsOf,
  withoutTwins,
} from '@zaxy/projection/internal';
import { clip } from '@zaxy/text';
import { sourceOf, type Source } from '../briefing/source.js';
import { holdingFacts, readWithRivals } from '../briefing/working-set.js';
import type { SessionContext } from '../context/context.js';
import { pageOf, type PageOptions } from './page.js';

export interface Belief extends MaybeReceived, Pick<Item, 'conflict'> {
  citation: string;
  type: string;
  text: string;
  /** Its reason or its body. */
  detail: string;
  since: string;
  /** Whose it is: the `user`'s, an agent's that `quoted` them, or an `agent`'s own. */
  source: 'user' | 'quoted' | 'agent';
  conversation: string | null;
  may_be_stale: boolean;
  private: boolean;
}

const GROUPS = {
  rules: ['rule', 'context_policy', 'preference'],
  decisions: ['decision'],
  open: ['task', 'goal', 'handoff'],
  notes: ['note', 'issue', 'fact', 'skill'],
};

/** In each group, those in conflict come first, then the newest. */
export type Beliefs = Record<keyof typeof GROUPS | 'personal', BeliefGroup>;

export interface BeliefGroup {
  total: number;
  items: Belief[];
  /** How many of this page fail their seal, and so are left out as they are from a briefing. */
  broken: number;
}

const TEXT_CHARACTERS = 1000;

function sourceOfBelief({ event }: Item): Belief['source'] {
  if (quotesOf(event.payload) ?? originOf(event)?.wasQuoted) return 'quoted';
  return isFromAgent(event) ? 'agent' : 'user';
}

function wordsOf({ event: { payload }, passage, fact }: Item): Pick<Belief, 'text' | 'detail'> {
  const [headline = ''] = passage.text.split(' — ');
  const name =
    fact?.entity.type === 'preference'
      ? headline
      : (textField(payload, 'text') ?? fact?.entity.name ?? headline);
  const text =
    (fact?.entity.type === 'task' && textField(payload, 'summary', 'title', 'task')) || name;
  const detail =
    textField(
      payload,
      'rationale',
      'root_cause',
      'description',
      'body',
      'instructions',
      'summary',
    ) ?? '';
  return {
    text: clip(text, TEXT_CHARACTERS),
    detail: detail === text ? '' : clip(detail, TEXT_CHARACTERS),
  };
}

async function readGroup(
  source: Source,
  types: readonly string[],
  options: PageOptions,
): Promise<BeliefGroup> {
  const { ledger, at } = source.reader;
  const isDisputed = (seq: number): number => Number(rivalsOf(ledger, seq, at).length > 0);
  // Only the latest handoff is open.
  const facts = withoutTwins(
    types.flatMap((type) => holdingFacts(ledger, type, at, type === 'handoff' ? 1 : Infinity)),
  ).sort(
    (a, b) => isDisputed(b.seq) - isDisputed(a.seq) || b.validFrom - a.validFrom || b.seq - a.seq,
  );
  const withheld = privateEvents(ledger.map);
  const page = pageOf(facts, options, 8);
  const items = await readWithRivals(source.log, source.viewpoint, page);
  const broken = page.filter(({ seq }) => !items.some(({ event }) => event.seq === seq)).length;
  const toBelief = (item: Item): Belief => ({
    citation: formatCitation(ledger.session, { ...item.event, project: source.place.project }),
    type: item.fact?.entity.type ?? '',
    ...wordsOf(item),
    since: formatTime(item.validFrom),
    source: sourceOfBelief(item),
    conversation: (!source.place.project && item.passage.conversation) || null,
    may_be_stale: (source.annotate?.(item) ?? []).length > 0,
    private: withheld.has(item.event.seq),
    ...originMark(item.event),
    ...(item.conflict && { conflict: item.conflict }),
  });
  return { total: facts.length, items: items.map(toBelief), broken };
}

/** What was stated on purpose, and holds now. */
export function beliefs(context: SessionContext, options: PageOptions = {}): Promise<Beliefs> {
  return context.read(async (ledger) => {
    const source = sourceOf(context, ledger);
    const read = (name: keyof typeof GROUPS): Promise<BeliefGroup> =>
      readGroup(source, GROUPS[name], options);
    const personal = await source.personal.read((there, its) =>
      readGroup(sourceOf(there, its), GROUPS.rules, options),
    );
    return {
      personal: personal ?? { total: 0, items: [], broken: 0 },
      rules: await read('rules'),
      decisions: await read('decisions'),
      open: await read('open'),
      notes: await read('notes'),
    };
  });
}
