import { ERASURE_EVENT, invalidRequest, type LogEvent } from '@zaxy/eventloom';
import { extract, type Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { textFinder, type PayloadText } from '../history/payload-text.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { containing } from '../history/text-match.js';
import { isIncidental, Originals } from './originals.js';
import { Targets } from './targets.js';

export interface Plan {
  targets: Targets;
  /** Memories in their own right that hold a cited event's text. */
  kept: number[];
  /** Events whose type or actor holds the text. An erasure blanks only payloads. */
  labelled: number[];
  /** Lines that could not be read, and so not searched. */
  unreadable: number[];
}

async function citedEvent(context: SessionContext, citation: string): Promise<LogEvent> {
  const event = await resolveCitation(context, citation);
  if (event.type !== ERASURE_EVENT) return event;
  throw invalidRequest(
    `${citation} only records an earlier erasure, so it has no content to erase.`,
    'Leave it out.',
  );
}

/** Finds all that must be blanked. It reads the log twice: for the content, then for what names it. */
export async function planForgetting(
  context: SessionContext,
  ledger: Ledger,
  citations: readonly string[],
  matching: string | undefined,
): Promise<Plan> {
  const targets = new Targets(ledger);
  const originals = new Originals(ledger, targets);
  const [kept, labelled, unreadable] = [[] as number[], [] as number[], new Set<number>()];
  async function* otherEvents(): AsyncGenerator<LogEvent> {
    const onDamage = ({ seq }: { seq: number }): void => void unreadable.add(seq);
    for await (const event of context.log.read({ toSeq: ledger.upTo, onDamage }))
      if (event.type !== ERASURE_EVENT && !targets.takesWhole(event.seq)) yield event;
  }

  for (const citation of citations) {
    const event = await citedEvent(context, citation);
    // The poorer copies that it replaced hold the same words.
    const copies = event.payload.replaces_records
      ? ledger.entry(event.seq)?.closes.seqs
      : undefined;
    for (const each of [event, ...(await eventsAt(context, ledger, copies ?? []))])
      if (Object.keys(each.payload).length > 0 && targets.add(each)) originals.add(each, true);
  }

  const [find, holds] = matching === undefined ? [] : [textFinder(matching), containing(matching)];
  for await (const event of otherEvents()) {
    if (holds?.(event.actor) || holds?.(event.type)) labelled.push(event.seq);
    const matches = find?.(event.payload) ?? [];
    const isAboutIt = !matches.every(isIncidental) && extract(event).passage !== undefined;
    const quotes = originals.quotesIn(event);
    if (quotes.kept) kept.push(event.seq);
    if (targets.add(event, isAboutIt ? undefined : [...matches, ...quotes.paths]))
      originals.add(event);
  }

  const asides: [seq: number, texts: PayloadText[]][] = [];
  for await (const event of targets.inOrder().length > 0 ? otherEvents() : []) {
    targets.add(event, originals.referencesIn(event));
    const texts = originals.asidesIn(event);
    if (texts.length > 0) asides.push([event.seq, texts]);
  }
  for (const [seq, texts] of asides) {
    const paths = texts.filter(({ text }) => originals.betrays(text)).map(({ path }) => path);
    for (const event of paths.length > 0 ? await eventsAt(context, ledger, [seq]) : [])
      targets.add(event, paths);
  }
  return {
    targets,
    kept: kept.filter((seq) => !targets.has(seq)),
    labelled,
    unreadable: [...unreadable],
  };
}
