import { closeSync, openSync } from 'node:fs';
import { basename } from 'node:path';
import { crc32 } from 'node:zlib';
import { handToOwner, writeBytes } from '@zaxy/eventloom';
import { buildFilter, hashKey } from './bloom.js';
import { BLOCK_BYTES, CRC_BYTES, ENTRY_HEADER_BYTES, TRAILER_BYTES } from './segment-format.js';
import type { Entry, Footer } from './segment-format.js';

const WRITE_BYTES = 1 << 18;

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
    handToOwner(path);
    const writer = new SegmentWriter(fd, basename(path));
    for (const entry of entries) writer.add(entry);
    writer.finish();
  } finally {
    closeSync(fd);
  }
}
