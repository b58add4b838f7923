import type { ImportSource } from '../contract.js';
import { damagedArchive, gunzipped, isGzip } from './archives.js';

type Chunks = AsyncIterable<Buffer>;

const ZSTD_MAGIC = 0x28b52ffd;
/** Zstandard can expand its input 32,000 times, so it is fed in small pieces. */
const ZSTD_PIECE_BYTES = 2048;
const HEAD_BYTES = 256;

/** Copies each chunk, since a source may fill the same buffer again. */
export async function* copied(chunks: AsyncIterable<Uint8Array>): Chunks {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

/** Lets the first bytes of a stream choose how the whole of it is read. */
export async function* byHead<T>(
  chunks: Chunks,
  read: (head: Buffer, all: Chunks) => AsyncIterable<T>,
): AsyncIterable<T> {
  const rest = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  async function* all(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  try {
    while (head.length < HEAD_BYTES) {
      const next = await rest.next();
      if (next.done) break;
      head = Buffer.concat([head, next.value]);
    }
    yield* read(head, all());
  } finally {
    await rest.return?.();
  }
}

function isCompressed(head: Buffer): boolean {
  return head.length >= 4 && head.readUInt32BE(0) === ZSTD_MAGIC;
}

async function* decompress(name: string, chunks: Chunks): Chunks {
  const { Decompress } = await import('fzstd');
  const output: Buffer[] = [];
  const stream = new Decompress((data) => output.push(Buffer.from(data)));
  const feed = (piece: Uint8Array, isLast: boolean): Buffer[] => {
    try {
      stream.push(piece, isLast);
    } catch (error) {
      throw damagedArchive(name, error);
    }
    return output.splice(0);
  };
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_PIECE_BYTES) {
      yield* feed(chunk.subarray(at, at + ZSTD_PIECE_BYTES), false);
    }
  }
  yield* feed(new Uint8Array(), true);
}

function utf16Order([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

async function* toUtf8(head: Buffer, chunks: Chunks): Chunks {
  const encoding = utf16Order(head);
  const decoder = encoding === undefined ? undefined : new TextDecoder(encoding);
  let skip = head.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0;
  for await (const chunk of chunks) {
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk.subarray(skip);
    skip = 0;
  }
}

/** The source, decompressed, with UTF-16 turned into UTF-8 and no byte order mark. */
export function utf8Chunks(source: ImportSource): Chunks {
  const plain = byHead(copied(source.open()), (head, all) => {
    if (isGzip(head)) return gunzipped(source.name, all);
    return isCompressed(head) ? decompress(source.name, all) : all;
  });
  return byHead(plain, toUtf8);
}
