import type { Item } from '@zaxy/checkout';
import { formatCitation, formatTime } from '@zaxy/eventloom';
import type { MaybeReceived } from '@zaxy/projection';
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
export type Beliefs = Record<keyof typeof GROUPS, { total: number; items: Belief[] }>;

const TEXT_CHARACTERS = 1000;

function sourceOfBelief({ event }: Item): Belief['source'] {
  if (quotesOf(event.payload) ?? originOf(event)?.wasQuoted) return 'quoted';
  return isFromAgent(event) ? 'agent' : 'user';
}

async function readGroup(
  source: Source,
  types: readonly string[],
  options: PageOptions,
): Promise<Beliefs['rules']> {
  const { ledger, at } = source.reader;
  const isDisputed = (seq: number): number => Number(rivalsOf(ledger, seq, at).length > 0);
  // Only the latest handoff is open.
  const facts = withoutTwins(
    types.flatMap((type) => holdingFacts(ledger, type, at, type === 'handoff' ? 1 : Infinity)),
  ).sort(
    (a, b) => isDisputed(b.seq) - isDisputed(a.seq) || b.validFrom - a.validFrom || b.seq - a.seq,
  );
  const withheld = privateEvents(ledger.map);
  const items = await readWithRivals(source.log, source.viewpoint, pageOf(facts, options, 8));
  const toBelief = (item: Item): Belief => ({
    citation: formatCitation(ledger.session, item.event),
    type: item.fact?.entity.type ?? '',
    text: clip(item.passage.text, TEXT_CHARACTERS),
    since: formatTime(item.validFrom),
    source: sourceOfBelief(item),
    conversation: item.passage.conversation ?? null,
    may_be_stale: (source.annotate?.(item) ?? []).length > 0,
    private: withheld.has(item.event.seq),
    ...originMark(item.event),
    ...(item.conflict && { conflict: item.conflict }),
  });
  return { total: facts.length, items: items.map(toBelief) };
}

/** What was stated on purpose, and holds now. */
export function beliefs(context: SessionContext, options: PageOptions = {}): Promise<Beliefs> {
  return context.read(async (ledger) => {
    const source = sourceOf(context, ledger);
    const read = (name: keyof Beliefs): Promise<Beliefs['rules']> =>
      readGroup(source, GROUPS[name], options);
    return {
      rules: await read('rules'),
      decisions: await read('decisions'),
      open: await read('open'),
      notes: await read('notes'),
    };
  });
}
