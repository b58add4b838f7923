// An immutable sorted table:  block* footer filter trailer
//   block    (u16 key length, u32 value length, key, value)* crc32
//   footer   JSON: the file's name, and each block's first key and offset
//   trailer  u32 footer length, u32 filter length, crc32 of both
//
// Hand-written because the index must notice any damage and leave no erased bytes. LMDB, the
// library that fits best, has no checksums, dies of SIGBUS on a cut file, keeps deleted values,
// and takes 50 ms of a 300 ms cold start to load.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { messageOf, readBytes, writeBytes, ZaxyError } from '@zaxy/eventloom';
import { buildFilter, hashKey, mayHold } from './bloom.js';

export type Entry = [key: string, chunks: readonly Uint8Array[]];

interface Footer {
  name: string;
  firstKeys: string[];
  /** One more than there are blocks: the last is where the blocks end. */
  offsets: number[];
}

const BLOCK_BYTES = 4096;
const WRITE_BYTES = 1 << 18;
const ENTRY_HEADER_BYTES = 6;
const CRC_BYTES = 4;
const TRAILER_BYTES = 12;

export function indexDamaged(detail: string, cause?: unknown): ZaxyError {
  return new ZaxyError('index_damaged', `The local index is damaged: ${detail}.`, {
    remediation: 'Run `zaxy reproject --reset-projection`. The log is not affected.',
    cause,
  });
}

class SegmentWriter {
  private readonly footer: Footer;
  private readonly hashes: number[] = [];
  private block = Buffer.allocUnsafe(2 * BLOCK_BYTES);
  private filled = 0;
  private written = 0;
  /** Finished blocks, which are written many at a time. */
  private readonly pending = Buffer.allocUnsafe(WRITE_BYTES);
  private pendingBytes = 0;

  constructor(
    private readonly fd: number,
    name: string,
  ) {
    this.footer = { name, firstKeys: [], offsets: [0] };
  }

  add([key, chunks]: Entry): void {
    const valueBytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const mostBytes = ENTRY_HEADER_BYTES + key.length * 3 + valueBytes;
    if (this.filled + mostBytes > BLOCK_BYTES) this.endBlock();
    if (mostBytes + CRC_BYTES > this.block.length) this.block = Buffer.allocUnsafe(2 * mostBytes);
    if (this.filled === 0) this.footer.firstKeys.push(key);
    this.hashes.push(hashKey(key));

    const keyBytes = this.block.write(key, this.filled + ENTRY_HEADER_BYTES);
    this.block.writeUInt16LE(keyBytes, this.filled);
    this.block.writeUInt32LE(valueBytes, this.filled + 2);
    this.filled += ENTRY_HEADER_BYTES + keyBytes;
    for (const chunk of chunks) {
      this.block.set(chunk, this.filled);
      this.filled += chunk.length;
    }
  }

  finish(): void {
    this.endBlock();
    this.writePending();
    const footer = Buffer.from(JSON.stringify(this.footer));
    const filter = buildFilter(this.hashes);
    const trailer = Buffer.alloc(TRAILER_BYTES);
    trailer.writeUInt32LE(footer.length, 0);
    trailer.writeUInt32LE(filter.length, 4);
    trailer.writeUInt32LE(crc32(filter, crc32(footer)), 8);
    writeBytes(this.fd, Buffer.concat([footer, filter, trailer]), this.written);
  }

  private writePending(): void {
    const start = this.written - this.pendingBytes;
    writeBytes(this.fd, this.pending.subarray(0, this.pendingBytes), start);
    this.pendingBytes = 0;
  }

  private endBlock(): void {
    if (this.filled === 0) return;
    const end = this.block.writeUInt32LE(crc32(this.block.subarray(0, this.filled)), this.filled);
    if (this.pendingBytes + end > WRITE_BYTES) this.writePending();
    if (end > WRITE_BYTES) writeBytes(this.fd, this.block.subarray(0, end), this.written);
    else this.pendingBytes += this.block.copy(this.pending, this.pendingBytes, 0, end);
    this.written += end;
    this.footer.offsets.push(this.written);
    this.filled = 0;
  }
}

/** Writes entries that are sorted by key. No sync: the checksums catch what a power cut loses. */
export function writeSegment(path: string, entries: Iterable<Entry>): void {
  const fd = openSync(path, 'wx', 0o600);
  try {
    const writer = new SegmentWriter(fd, basename(path));
    for (const entry of entries) writer.add(entry);
    writer.finish();
  } finally {
    closeSync(fd);
  }
}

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
    const known = this.lastRead?.index === index ? this.lastRead.block : undefined;
    this.lastRead = undefined;
    const block = known ?? this.readBlock(index, this.scratch);
    const isBorrowed = block.buffer === this.scratch.buffer;
    if (isBorrowed) this.lastRead = { index, block };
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
