// Hooks see only part of a conversation, and its transcript has the rest. So an erasure of a
// conversation, or of a time in it, notes that span, and what is found of it later stays out too.
import { formatTime, isObject, tryParseTime } from '@zaxy/eventloom';
import type { EventDraft, Json, JsonObject, LogEvent } from '@zaxy/eventloom';
import { recordKey, textList } from '@zaxy/projection';

type Dated = Pick<EventDraft, 'payload'> & { timestamp?: string };

export function happenedAt({ payload, timestamp }: Dated): number {
  const stated = tryParseTime(payload.observed_at) ?? tryParseTime(payload.valid_from);
  return stated ?? tryParseTime(timestamp) ?? NaN;
}

/** An erasure lists its digest among its `record_keys`. */
export function conversationRecordId({ payload }: Dated): string | undefined {
  const { conversation } = payload;
  return typeof conversation === 'string'
    ? JSON.stringify(['conversation', conversation])
    : undefined;
}

/** It ends now at the latest, since the conversation may go on. */
export function spanOf(since: number | undefined, until = Infinity): JsonObject {
  const end = formatTime(Math.min(until, Date.now()));
  return since === undefined ? { until: end } : { since: formatTime(since), until: end };
}

/** The spans that some erasures noted. */
export class ErasedSpans {
  private readonly byKey = new Map<string, [since: number, until: number][]>();

  constructor(erasures: Iterable<Pick<LogEvent, 'payload'>>) {
    for (const { payload } of erasures) {
      const span: Json | undefined = payload.span;
      if (!isObject(span)) continue;
      const [since = -Infinity, until = NaN] = [tryParseTime(span.since), tryParseTime(span.until)];
      for (const key of textList(payload.record_keys))
        this.byKey.set(key, [...(this.byKey.get(key) ?? []), [since, until]]);
    }
  }

  cover(event: Dated): boolean {
    const id = this.byKey.size > 0 ? conversationRecordId(event) : undefined;
    const spans = id === undefined ? undefined : this.byKey.get(recordKey(id));
    return !!spans?.some(
      ([since, until]) => since <= happenedAt(event) && happenedAt(event) <= until,
    );
  }
}
