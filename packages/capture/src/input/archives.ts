import { messageOf, systemCodeOf, type ZaxyError } from '@zaxy/eventloom';
import { unreadable } from './unreadable.js';

/** Conversations shrink 5 to 20 times, and a bomb about 1,000 times. */
const MAX_EXPANSION = 200;
const HARMLESS_BYTES = 64 << 20;

/** Throws if an archive unpacks to far more than any real one of its size. */
export function refuseBomb(name: string, packed: number, unpacked: number): void {
  if (unpacked <= Math.max(HARMLESS_BYTES, packed * MAX_EXPANSION)) return;
  throw unreadable(
    name,
    `unpacks to more than ${MAX_EXPANSION} times its size`,
    'If you trust it, unpack it yourself and import the files.',
  );
}

export function damagedArchive(name: string, error: unknown): ZaxyError {
  return unreadable(
    name,
    `is a damaged archive (${messageOf(error)})`,
    'Download or copy the archive again, then import it.',
  );
}

export const isGzip = (head: Buffer): boolean => head[0] === 0x1f && head[1] === 0x8b;

export async function* gunzipped(
  name: string,
  chunks: AsyncIterable<Buffer>,
): AsyncIterable<Buffer> {
  // Loading these would cost every hook some milliseconds.
  const [{ createGunzip }, { pipeline }] = [await import('node:zlib'), await import('node:stream')];
  const gunzip = createGunzip({ chunkSize: 1 << 18 });
  // A failure on either side surfaces in the loop.
  pipeline(chunks, gunzip, () => undefined);
  let unpacked = 0;
  try {
    for await (const chunk of gunzip as AsyncIterable<Buffer>) {
      refuseBomb(name, gunzip.bytesWritten, (unpacked += chunk.length));
      yield chunk;
    }
  } catch (error) {
    throw systemCodeOf(error)?.startsWith('Z_') ? damagedArchive(name, error) : error;
  }
}
