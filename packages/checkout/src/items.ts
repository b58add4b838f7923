import { formatTime } from '@zaxy/eventloom';
import { originMark } from '@zaxy/projection/internal';
import type { Hit } from '@zaxy/retrieval';
import { citationOf, type FromProject, type Item } from './lines.js';
import type { Prompt } from './prompt.js';
import type { ContextItem, WorkingSet } from './result.js';

const round = (value: number): number => Math.round(value * 1000) / 1000;

export type PlacedHit = Hit & FromProject;

/** `content` is the part of the hit's text to return. */
export function toContextItem(session: string, hit: PlacedHit, content: string): ContextItem {
  const { event, fact, passage, lanes } = hit;
  const source = lanes[0] ?? 'verbatim';
  const signals = Object.entries(hit.signals).map(([name, value]) => [name, round(value)] as const);
  return {
    content,
    source,
    source_lane: fact && source !== 'verbatim' ? 'graph' : 'verbatim',
    score: round(hit.score),
    citation: citationOf(hit, session),
    ...(hit.project && { project: hit.project }),
    event_seq: event.seq,
    event_hash: event.hash,
    valid_from: formatTime(hit.validFrom),
    valid_to: hit.validTo === null ? null : formatTime(hit.validTo),
    ...(passage.date && { date: passage.date.day }),
    entity_name: fact?.entity.name ?? citationOf(hit),
    entity_type: fact?.entity.type ?? 'transcript_turn',
    ...(passage.conversation === undefined ? {} : { conversation: passage.conversation }),
    ...(hit.caveat && { caveat: hit.caveat }),
    ...(hit.untrusted && { untrusted: hit.untrusted }),
    ...originMark(event),
    ...(hit.conflict && { conflict: hit.conflict }),
    score_explanation: { lanes, signals: Object.fromEntries(signals), support: round(hit.support) },
  };
}

/** The items of the working set that the prompt shows, in any of its sections. */
export function toWorkingSet(session: string, wanted: readonly Item[], prompt: Prompt): WorkingSet {
  const texts = new Map(
    [...prompt.workingSet, ...prompt.hits].map(({ item, text }) => [citationOf(item), text]),
  );
  const items = wanted.flatMap((item) => {
    const { event, fact } = item;
    const summary = texts.get(citationOf(item));
    if (summary === undefined) return [];
    const category = fact?.entity.type ?? 'transcript_turn';
    return { category, summary, citation: citationOf(item, session), source: event.type };
  });
  return { items, truncated: items.length < wanted.length };
}
