import type { Readable } from 'node:stream';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { Decompress } from 'fzstd';

/** More is still passed on, but not read. */
const MAX_BYTES = 32 << 20;
/** The library recurses for each frame of a piece, and a stream may have a frame for each event. */
const ZSTD_PIECE_BYTES = 8192;

const upToCut = (finishFlush: number): object => ({ finishFlush, maxOutputLength: MAX_BYTES });
const unzip = (bytes: Buffer): Buffer => unzipSync(bytes, upToCut(constants.Z_SYNC_FLUSH));

/** Node 20's zlib has no zstd. */
function unzstd(bytes: Buffer): Buffer {
  const pieces: Buffer[] = [];
  let size = 0;
  const stream = new Decompress((piece) => {
    if ((size += piece.length) > MAX_BYTES) throw new RangeError('The body is too large.');
    pieces.push(Buffer.from(piece));
  });
  for (let at = 0; at < bytes.length; at += ZSTD_PIECE_BYTES)
    stream.push(bytes.subarray(at, at + ZSTD_PIECE_BYTES));
  return Buffer.concat(pieces);
}

/** Of a body that was cut short, each gives what had come. */
const DECODERS = new Map<string, (bytes: Buffer) => Buffer>([
  ['identity', (bytes) => bytes],
  ['br', (bytes) => brotliDecompressSync(bytes, upToCut(constants.BROTLI_OPERATION_FLUSH))],
  ['zstd', unzstd],
]);

/** Keeps a copy of a body as it flows past. */
export class Tap {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly body: Readable,
    private readonly encoding: string | string[] = 'identity',
  ) {
    body.on('data', (chunk: Buffer) => {
      if ((this.size += chunk.length) <= MAX_BYTES) this.chunks.push(chunk);
    });
  }

  /** The text is empty when its compression cannot be undone. */
  read(): { text: string; isWhole: boolean } {
    const encodings =
      String(this.encoding)
        .toLowerCase()
        .match(/[^\s,]+/g) ?? [];
    try {
      const bytes = encodings.reduceRight<Buffer>(
        (encoded, name) => (DECODERS.get(name) ?? unzip)(encoded),
        Buffer.concat(this.chunks),
      );
      return { text: bytes.toString(), isWhole: this.body.readableEnded && this.size <= MAX_BYTES };
    } catch {
      return { text: '', isWhole: false };
    }
  }
}
