import type { IncomingMessage } from 'node:http';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';

/** More is still passed on, but not read. */
const MAX_BYTES = 32 << 20;

/** Keeps a copy of a body as it flows past. */
export class Tap {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  constructor(private readonly message: IncomingMessage) {
    message.on('data', (chunk: Buffer) => {
      if ((this.size += chunk.length) <= MAX_BYTES) this.chunks.push(chunk);
    });
  }

  /** The text is empty when its compression cannot be undone. */
  read(): { text: string; isWhole: boolean } {
    const bytes = Buffer.concat(this.chunks);
    const encoding = this.message.headers['content-encoding']?.toLowerCase() ?? 'identity';
    const isWhole = this.message.complete && this.size <= MAX_BYTES;
    if (encoding === 'identity') return { text: bytes.toString(), isWhole };
    const [expand, finishFlush] =
      encoding === 'br'
        ? [brotliDecompressSync, constants.BROTLI_OPERATION_FLUSH]
        : [unzipSync, constants.Z_SYNC_FLUSH];
    try {
      return {
        text: expand(bytes, { finishFlush, maxOutputLength: MAX_BYTES }).toString(),
        isWhole,
      };
    } catch {
      return { text: '', isWhole: false };
    }
  }
}
