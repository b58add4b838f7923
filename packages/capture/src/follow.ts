import { sha256 } from '@zaxy/eventloom';
import type { ImportItem, ImportSource, TranscriptFormat } from './contract.js';
import { Project, type CaptureOptions } from './events/project.js';
import { firstAnswer, readRecord, TRANSCRIPT_FORMATS } from './formats.js';
import { copied, utf8Chunks } from './input/bytes.js';
import { LineSplitter, rawRecords } from './input/records.js';

/** Raise it when the readers take more from a file: each is then read again from its start. */
export const CURSOR_VERSION = 2;
const ANCHOR_BYTES = 1024;

export interface GrowingSource extends ImportSource {
  /** The bytes from `start` on: none when the file is shorter than that. */
  open(start?: number): AsyncIterable<Uint8Array>;
}

/** How far a transcript was read. Plain JSON, to be stored and passed back unchanged. */
export interface TranscriptCursor {
  version: number;
  format: string;
  /** The end of the last whole line. */
  offset: number;
  line: number;
  /** A hash of the bytes before `offset`, which tells a file that grew from one rewritten. */
  anchor: string;
  state: unknown;
}

export interface TranscriptBatch {
  items: ImportItem[];
  /** Store it once the items are in the log. */
  cursor: TranscriptCursor;
}

/** The folder that a transcript's conversation began in, or undefined while it does not say. One that has only a hash of its folder is checked against the `likely` ones. */
export async function transcriptCwd(
  source: ImportSource,
  likely: readonly string[] = [],
): Promise<string | undefined> {
  const cwd = await firstAnswer(rawRecords(utf8Chunks(source)), (record) =>
    TRANSCRIPT_FORMATS.map((format) => format.cwdOf(record, likely)).find(Boolean),
  );
  return cwd ?? undefined;
}

function lastBytes(before: Buffer, after: Buffer): Buffer {
  return Buffer.concat([before, after.subarray(-ANCHOR_BYTES)]).subarray(-ANCHOR_BYTES);
}

/** The bytes before the cursor, if they are still those that it was made from. */
async function anchorOf(
  source: GrowingSource,
  cursor: TranscriptCursor,
): Promise<Buffer | undefined> {
  if (cursor.version !== CURSOR_VERSION) return undefined;
  const size = Math.min(cursor.offset, ANCHOR_BYTES);
  let bytes = Buffer.alloc(0);
  for await (const chunk of source.open(cursor.offset - size)) {
    bytes = Buffer.concat([bytes, chunk]).subarray(0, size);
    if (bytes.length === size) break;
  }
  return sha256(bytes) === cursor.anchor ? bytes : undefined;
}

async function detect(source: GrowingSource): Promise<TranscriptFormat | undefined> {
  const format = await firstAnswer(rawRecords(copied(source.open())), (record) =>
    TRANSCRIPT_FORMATS.find((candidate) => candidate.recognises(record)),
  );
  return format ?? undefined;
}

/**
 * Reads what a client's uncompressed transcript gained since the cursor. A file that
 * was cut or rewritten is read from its start, with the same record ids. Yields nothing for a file
 * that is not yet recognisable.
 */
export async function* followTranscript(
  source: GrowingSource,
  previous?: TranscriptCursor,
  options: CaptureOptions = {},
): AsyncIterable<TranscriptBatch> {
  const anchor = previous && (await anchorOf(source, previous));
  let cursor = anchor && previous;
  const format =
    TRANSCRIPT_FORMATS.find(({ name }) => name === cursor?.format) ?? (await detect(source));
  if (!format) return;

  const context = {
    fileName: source.name,
    modifiedAt: source.modifiedAt,
    project: new Project(options),
  };
  const reader = format.reader(context, structuredClone(cursor?.state));
  const lines = new LineSplitter(cursor?.line);
  let position = cursor?.offset ?? 0;
  let recent = anchor ?? Buffer.alloc(0);
  const cursorAt = (offset: number, before: Buffer): TranscriptCursor => ({
    version: CURSOR_VERSION,
    format: format.name,
    offset,
    line: lines.line,
    anchor: sha256(before),
    state: structuredClone(reader.state),
  });
  cursor ??= cursorAt(0, recent);

  for await (const chunk of copied(source.open(position))) {
    const records = lines.push(chunk);
    position += chunk.length;
    if (records.length > 0) {
      const items = records.flatMap((record) => readRecord(reader, record));
      const whole = chunk.subarray(0, chunk.length - lines.heldBytes);
      cursor = cursorAt(position - lines.heldBytes, lastBytes(recent, whole));
      yield { items, cursor };
    }
    recent = lastBytes(recent, chunk);
  }
  // A last line with no end is taken if it is whole, and read again next time in any case.
  const unended = lines.end().flatMap((record) => readRecord(reader, record));
  const items = unended.filter(({ kind }) => kind === 'event');
  if (items.length > 0) yield { items, cursor };
}
