import { closeSync, constants, existsSync, openSync, readFileSync } from 'node:fs';
import { rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { handToOwner, makePrivateFolder, systemCodeOf } from '@zaxy/eventloom';
import type { Cursor } from './manifest.js';

// A chain cannot show that its end was cut off, so the newest head seen is noted beside the index.
// The note is only a hint: one that cannot be read or written is the same as none.
const WITNESS = 'head';
const RECORD_BYTES = 160;

/** CRC-32 of ASCII text, by hand: loading `zlib` would cost every hook 0.9 ms. */
function checksumOf(json: string): string {
  let crc = -1;
  for (let at = 0; at < json.length; at++) {
    crc ^= json.charCodeAt(at);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return String(~crc >>> 0);
}

export function readWitness(directory: string): Cursor | undefined {
  try {
    const [checksum, json = ''] = readFileSync(join(directory, WITNESS), 'utf8').split(' ');
    return json && checksum === checksumOf(json) ? (JSON.parse(json) as Cursor) : undefined;
  } catch (error) {
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}

/** For a log that is gone: there is no head to note in place of the old one. */
export function clearWitness(directory: string): void {
  try {
    rmSync(join(directory, WITNESS), { force: true });
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
  }
}

export function writeWitness(directory: string, { seq, hash, position }: Cursor): void {
  const json = JSON.stringify({ seq, hash, position });
  try {
    if (!existsSync(directory)) makePrivateFolder(directory);
    const fd = openSync(join(directory, WITNESS), constants.O_WRONLY | constants.O_CREAT, 0o600);
    try {
      handToOwner(join(directory, WITNESS));
      writeSync(fd, `${checksumOf(json)} ${json}`.padEnd(RECORD_BYTES), 0);
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
  }
}
