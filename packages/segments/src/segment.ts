import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { messageOf, readBytes } from '@zaxy/eventloom';
import { mayHold } from './bloom.js';
import { BLOCK_BYTES, CRC_BYTES, ENTRY_HEADER_BYTES, TRAILER_BYTES } from './segment-format.js';
import { indexDamaged, type Entry, type Footer } from './segment-format.js';

function holdsAt(block: Buffer, start: number, key: Buffer): boolean {
  for (let at = key.length - 1; at >= 0; at--) if (block[start + at] !== key[at]) return false;
  return true;
}

export class Segment {
  /** Holds the block last looked into. A buffer for each would be most of a server's garbage. */
  private readonly scratch = Buffer.allocUnsafeSlow(BLOCK_BYTES + CRC_BYTES);
  /** Neighbouring keys are often asked for in a row. */
  private lastRead: { index: number; block: Buffer } | undefined;

  private constructor(
    private fd: number,
    private readonly footer: Footer,
    private readonly filter: Uint8Array,
    readonly bytes: number,
  ) {}

  static open(path: string): Segment {
    let fd: number | undefined;
    try {
      fd = openSync(path, 'r');
      const { size } = fstatSync(fd);
      const trailer = readBytes(fd, Math.max(0, size - TRAILER_BYTES), TRAILER_BYTES);
      const footerBytes = trailer.readUInt32LE(0);
      const length = footerBytes + trailer.readUInt32LE(4);
      if (length > size - TRAILER_BYTES) throw new Error('it is cut short');
      const tail = readBytes(fd, size - TRAILER_BYTES - length, length);
      if (crc32(tail) !== trailer.readUInt32LE(8)) throw new Error('its checksum fails');
      const footer = JSON.parse(tail.toString('utf8', 0, footerBytes)) as Footer;
      if (footer.name !== basename(path)) throw new Error('it holds another segment');
      return new Segment(fd, footer, tail.subarray(footerBytes), size);
    } catch (error) {
      if (fd !== undefined) closeSync(fd);
      throw indexDamaged(`${basename(path)}: ${messageOf(error)}`, error);
    }
  }

  /** `hash` is `hashKey(key)`. */
  get(key: string, hash: number): Buffer | undefined {
    if (!mayHold(this.filter, hash)) return undefined;
    const index = this.blockFor(key);
    if (index < 0) return undefined;
    const block = this.borrowBlock(index);
    const isBorrowed = block.buffer === this.scratch.buffer;
    const wanted = Buffer.from(key);
    for (let at = 0; at < block.length;) {
      const keyStart = at + ENTRY_HEADER_BYTES;
      const valueStart = keyStart + block.readUInt16LE(at);
      at = valueStart + block.readUInt32LE(at + 2);
      if (valueStart - keyStart === wanted.length && holdsAt(block, keyStart, wanted)) {
        const value = block.subarray(valueStart, at);
        return isBorrowed ? Buffer.from(value) : value;
      }
    }
    return undefined;
  }

  /** The keys that start so, in order. */
  keys(prefix: string): string[] {
    const keys: string[] = [];
    const wanted = Buffer.from(prefix);
    const { firstKeys } = this.footer;
    const first = Math.max(0, this.blockFor(prefix));
    for (let index = first; index < firstKeys.length; index++) {
      const firstKey = firstKeys[index] ?? '';
      if (firstKey > prefix && !firstKey.startsWith(prefix)) break;
      const block = this.borrowBlock(index);
      for (let at = 0; at < block.length;) {
        const keyStart = at + ENTRY_HEADER_BYTES;
        const valueStart = keyStart + block.readUInt16LE(at);
        at = valueStart + block.readUInt32LE(at + 2);
        if (valueStart - keyStart >= wanted.length && holdsAt(block, keyStart, wanted))
          keys.push(block.toString('utf8', keyStart, valueStart));
      }
    }
    return keys;
  }

  *entries(): Generator<Entry, undefined> {
    for (let index = 0; index < this.footer.firstKeys.length; index++) {
      const block = this.readBlock(index);
      for (let at = 0; at < block.length;) {
        const keyStart = at + ENTRY_HEADER_BYTES;
        const valueStart = keyStart + block.readUInt16LE(at);
        at = valueStart + block.readUInt32LE(at + 2);
        yield [block.toString('utf8', keyStart, valueStart), [block.subarray(valueStart, at)]];
      }
    }
  }

  close(): void {
    if (this.fd >= 0) closeSync(this.fd);
    this.fd = -1;
  }

  private blockFor(key: string): number {
    const { firstKeys } = this.footer;
    let [low, high] = [0, firstKeys.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((firstKeys[middle] ?? '') <= key) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  /** The next call may overwrite it. */
  private borrowBlock(index: number): Buffer {
    const known = this.lastRead?.index === index ? this.lastRead.block : undefined;
    this.lastRead = undefined;
    const block = known ?? this.readBlock(index, this.scratch);
    if (block.buffer === this.scratch.buffer) this.lastRead = { index, block };
    return block;
  }

  private readBlock(index: number, into?: Buffer): Buffer {
    const start = this.footer.offsets[index] ?? 0;
    const length = (this.footer.offsets[index + 1] ?? 0) - start;
    const bytes =
      into && length <= into.length
        ? into.subarray(0, readSync(this.fd, into, 0, length, start))
        : readBytes(this.fd, start, length);
    const block = bytes.subarray(0, length - CRC_BYTES);
    if (bytes.length < length || crc32(block) !== bytes.readUInt32LE(block.length)) {
      throw indexDamaged(`a checksum fails in ${this.footer.name}`);
    }
    return block;
  }
}

/** The entries of several segments, oldest segment first within each key. */
export function* mergeEntries(segments: readonly Segment[]): Generator<Entry> {
  const sources = segments.map((segment) => {
    const entries = segment.entries();
    return { entries, next: entries.next().value };
  });
  for (;;) {
    let key: string | undefined;
    for (const { next } of sources) if (next && (key === undefined || next[0] < key)) key = next[0];
    if (key === undefined) return;
    const chunks: Uint8Array[] = [];
    for (const source of sources) {
      if (source.next?.[0] !== key) continue;
      chunks.push(...source.next[1]);
      source.next = source.entries.next().value;
    }
    yield [key, chunks];
  }
}
