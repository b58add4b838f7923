// What one side of a fork erased, the other may still hold: the same event, or its own import of
// the same record.
import { ERASURE_EVENT, shortCitation, vouchersOf, type LogEvent } from '@zaxy/eventloom';
import { recordKey, textList } from '@zaxy/projection';
import { ErasedSpans } from '../base/erased-span.js';
import { recordIdsOf } from '../erasure/effects.js';
import { hasContent } from '../erasure/scope.js';
import { summaryOf } from '../history/entry.js';
import { parsed } from './lines.js';
import type { Chain } from './rejoin.js';

const MAX_NAMED = 10;

/** The events that only repeat what was erased, and that the rejoined log still holds. */
export function erasedTwins({ places }: Chain): LogEvent[] {
  const all = [...places.values()];
  const erasures = all.flatMap((at) => (at.type === ERASURE_EVENT ? parsed(at, at.line) : []));
  const keys = new Set(erasures.flatMap(({ payload }) => textList(payload.record_keys)));
  if (keys.size === 0) return [];
  const spans = new ErasedSpans(erasures);
  const erased = new Set(erasures.flatMap(vouchersOf).map(({ seq }) => seq));
  return all.flatMap((place) => {
    if (erased.has(place.seq) || place.type === ERASURE_EVENT) return [];
    const event = parsed(place, place.line);
    const isErased = recordIdsOf(event).some((id) => keys.has(recordKey(id))) || spans.cover(event);
    return isErased && hasContent(event) ? event : [];
  });
}

/** For a preview: what some file still says, and the repair would erase. */
export function describeLosses({ places }: Chain, twins: readonly LogEvent[]): string[] {
  const blanked = [...places].flatMap(([{ seals }, place]) => {
    const spellings = seals.flatMap((seal) => seal.spellings.map((line) => ({ seal, line })));
    if (spellings.length < 2 || summaryOf(parsed(place, place.line)) !== '') return [];
    const whole = spellings.map(({ seal, line }) => parsed(seal, line)).find(summaryOf);
    return whole ?? [];
  });
  const lost = [...blanked, ...twins];
  const named = lost.slice(0, MAX_NAMED).map((event) => {
    const text = JSON.stringify(summaryOf(event));
    return `One side erased ${shortCitation(event)}, so the repair erases it too: ${text}`;
  });
  const more = lost.length - named.length;
  return more > 0 ? [...named, `The same goes for ${more} more.`] : named;
}
