import { closeSync, fdatasyncSync, ftruncateSync, openSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { readBytes, renameOver, syncFolder, writeBytes, writePrivateFile } from '@zaxy/eventloom';
import { ZaxyError, type HeldLock } from '@zaxy/eventloom';
import { repairFilesOf } from '../base/repair-files.js';

const LINE_END = Buffer.from('\n');
const CHUNK_BYTES = 1 << 20;

function* chunksOf(lines: readonly Buffer[]): Generator<[bytes: Buffer, offset: number]> {
  for (let [next, offset] = [0, 0]; next < lines.length;) {
    const parts: Buffer[] = [];
    for (let size = 0; size < CHUNK_BYTES && next < lines.length; next++) {
      parts.push(lines[next] as Buffer, LINE_END);
      size += (lines[next] as Buffer).length;
    }
    const bytes = Buffer.concat(parts);
    yield [bytes, offset];
    offset += bytes.length;
  }
}

/** Cuts the file back before it adds, so that a crash leaves a beginning of the lines and no more. */
function overwrite(fd: number, lines: readonly Buffer[]): void {
  let [isCut, size] = [false, 0];
  for (const [bytes, offset] of chunksOf(lines)) {
    if (!isCut && !readBytes(fd, offset, bytes.length).equals(bytes)) {
      ftruncateSync(fd, offset);
      isCut = true;
    }
    if (isCut) writeBytes(fd, bytes, offset);
    size = offset + bytes.length;
  }
  ftruncateSync(fd, size);
  fdatasyncSync(fd);
}

/**
 * Puts the lines in place of a log's. The file itself must stay, since others wait for its lock and
 * git's folder links to it. A whole copy is saved first: after a crash that is a conflicted copy
 * like any other, and the next repair takes it in.
 */
export function rewriteLog(lock: HeldLock, location: string, lines: readonly Buffer[]): void {
  const { draft, whole } = repairFilesOf(location);
  try {
    writePrivateFile(draft, '');
    const fd = openSync(draft, 'r+');
    try {
      overwrite(fd, lines);
    } finally {
      closeSync(fd);
    }
    if (!lock.isHeld()) {
      throw new ZaxyError('write_failed', 'The log was replaced, or its lock lapsed, meanwhile.', {
        remediation: 'Nothing was changed. Run `zaxy repair` again.',
      });
    }
    renameOver(draft, whole);
  } finally {
    rmSync(draft, { force: true });
  }
  syncFolder(dirname(location));
  overwrite(lock.fd, lines);
  rmSync(whole);
}
