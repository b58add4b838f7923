import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { rawRecords, utf8Chunks } from '@zaxy/capture';
import { messageOf, ZaxyError } from '@zaxy/eventloom';
import { z } from 'zod';

const GZIP_MAGIC = 0x1f8b;

/** Answers are often numbers. */
export const textOrNumber = z.union([z.string(), z.number()]).transform(String);

async function* bytesOf(path: string): AsyncIterable<Buffer> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0).finally(() => file.close());
  const stream = createReadStream(path, { highWaterMark: 1 << 20 });
  if (buffer.readUInt16BE(0) !== GZIP_MAGIC) yield* stream;
  // A failure of either stream surfaces in the iteration.
  else yield* pipeline(stream, createGunzip({ chunkSize: 1 << 20 }), () => undefined);
}

function reasonOf(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  return issue ? `${issue.path.join('.')}: ${issue.message}` : messageOf(error);
}

/** Streams the records of a JSON array or of JSON Lines, gzipped or not. */
export async function* readRecords<T>(
  path: string,
  schema: z.ZodType<T>,
  kind: string,
): AsyncIterable<T> {
  let place = '';
  try {
    for await (const batch of rawRecords(utf8Chunks({ name: path, open: () => bytesOf(path) }))) {
      for (const { line, text, fault } of batch) {
        if (!text.trim()) continue;
        place = `line ${line}: `;
        if (fault) throw new Error(fault);
        yield schema.parse(JSON.parse(text));
        place = '';
      }
    }
  } catch (error) {
    throw new ZaxyError('unreadable_file', `Cannot read ${path}: ${place}${reasonOf(error)}`, {
      remediation: `Give ${kind}.`,
      cause: error,
    });
  }
}
