import type { JsonObject } from '@zaxy/eventloom';
import type { ImportItem, RecordReader, TranscriptFormat } from './contract.js';
import { REMARK, type RawRecord } from './input/records.js';
import { tryParseObject } from './input/values.js';
import { CLIENTS } from './registry/clients.js';

export const TRANSCRIPT_FORMATS: readonly TranscriptFormat[] = CLIENTS.flatMap(
  ({ transcripts }) => transcripts?.format ?? [],
);

/** Files that were joined have a byte order mark inside, and arrays cut into lines have commas. */
function bare(text: string): string {
  const trimmed = text.trim().replace(REMARK, '');
  return trimmed.endsWith(',') ? trimmed.slice(0, -1) : trimmed;
}

export function readRecord(reader: RecordReader, { line, text, fault }: RawRecord): ImportItem[] {
  const json = bare(text);
  if (json === '' && fault === undefined) return [];
  const record = fault === undefined ? tryParseObject(json) : undefined;
  if (!record) reader.skip?.(json);
  const result = record ? reader.read(record) : (fault ?? 'not a valid JSON object');
  if (typeof result === 'string') return [{ kind: 'problem', line, reason: result }];
  return result.map((draft) => ({ kind: 'event', draft }));
}

const MAX_RECORDS_TO_DETECT = 200;

/** The first answer that `pick` gives for a record near the start; null if there is no record. */
export async function firstAnswer<T>(
  batches: AsyncIterable<RawRecord[]>,
  pick: (record: JsonObject) => T | undefined,
): Promise<T | undefined | null> {
  let seen = 0;
  for await (const batch of batches) {
    for (const { text } of batch) {
      const json = bare(text);
      if (json === '') continue;
      const answer = pick(tryParseObject(json) ?? {});
      if (answer !== undefined || ++seen >= MAX_RECORDS_TO_DETECT) return answer;
    }
  }
  return seen === 0 ? null : undefined;
}
