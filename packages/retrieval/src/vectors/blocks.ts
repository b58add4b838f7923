import { crc32 } from 'node:zlib';
import { readBytes } from '@zaxy/eventloom';

/** A checksum of all that follows, the length of the description, and the length of the body. */
const PREFIX_BYTES = 12;

/** The unit in which a vector file is written and checked. */
export interface Block<T> {
  description: T;
  body: Buffer;
  /** The offset just past it. */
  end: number;
}

export function encodeBlock(description: unknown, body: readonly Uint8Array[] = []): Buffer {
  const json = Buffer.from(JSON.stringify(description));
  const bytes = Buffer.concat([Buffer.alloc(PREFIX_BYTES), json, ...body]);
  bytes.writeUInt32LE(json.length, 4);
  bytes.writeUInt32LE(bytes.length - PREFIX_BYTES - json.length, 8);
  bytes.writeUInt32LE(crc32(bytes.subarray(4)), 0);
  return bytes;
}

/** Undefined when no whole, sound block starts here: it is damaged, or still being written. */
export function readBlock<T>(fd: number, start: number, fileSize: number): Block<T> | undefined {
  const prefix = readBytes(fd, start, PREFIX_BYTES);
  if (prefix.length < PREFIX_BYTES) return undefined;
  const jsonLength = prefix.readUInt32LE(4);
  const length = jsonLength + prefix.readUInt32LE(8);
  const end = start + PREFIX_BYTES + length;
  if (jsonLength === 0 || end > fileSize) return undefined;
  const rest = readBytes(fd, start + PREFIX_BYTES, length);
  if (crc32(rest, crc32(prefix.subarray(4))) !== prefix.readUInt32LE(0)) return undefined;
  const description = JSON.parse(rest.toString('utf8', 0, jsonLength)) as T;
  return { description, body: rest.subarray(jsonLength), end };
}
