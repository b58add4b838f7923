import { statSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { isImportable } from '@zaxy/capture';
import { damagedArchive, isRecordFile, refuseBomb } from '@zaxy/capture/internal';
import { ZaxyError } from '@zaxy/eventloom';
import type { Entry, ZipFile } from 'yauzl';

export interface ZipMember {
  /** Its path in the archive. */
  name: string;
  /** What it takes up there. */
  packedBytes: number;
  open: () => AsyncIterable<Buffer>;
}

export interface ZipContents {
  members: ZipMember[];
  /** Documents and other archives, which could be imported once unpacked. */
  leftOut: string[];
}

/** What macOS adds when it packs a folder. */
const RESOURCE_FORK = /^__MACOSX\/|(?:^|\/)\._/;

export const isZip = (path: string): boolean => /\.zip$/i.test(path);

/** The library's errors have no code. The system's say why the file cannot be read. */
function toFault(path: string, error: unknown): unknown {
  const isKnown = error instanceof ZaxyError || (error as NodeJS.ErrnoException).syscall;
  return isKnown ? error : damagedArchive(path, error);
}

async function* contentOf(path: string, zip: ZipFile, entry: Entry): AsyncIterable<Buffer> {
  if (entry.isEncrypted())
    throw new ZaxyError('unreadable_file', `${entry.fileName} in ${path} is encrypted.`, {
      remediation: 'Unpack the archive yourself and import the files.',
    });
  try {
    let checksum = 0;
    // The stream fails once it gives more than the entry says it holds.
    for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
  } catch (error) {
    throw toFault(path, error);
  }
}

async function contentsOf(path: string, zip: ZipFile): Promise<ZipContents> {
  const contents: ZipContents = { members: [], leftOut: [] };
  const { size } = statSync(path);
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    const { fileName: name, compressedSize: packedBytes } = entry;
    if (RESOURCE_FORK.test(name)) continue;
    if (isRecordFile(name)) {
      refuseBomb(path, size, (unpacked += entry.uncompressedSize));
      contents.members.push({ name, packedBytes, open: () => contentOf(path, zip, entry) });
    } else if (isImportable(name) || isZip(name)) contents.leftOut.push(name);
  }
  return contents;
}

/**
 * Lends the conversations and memories in an archive, and writes nothing to disk. Its documents
 * stay out: here, nothing tells a note from an attachment or from a client's raw output.
 */
export async function withZip<T>(
  path: string,
  use: (contents: ZipContents) => Promise<T>,
): Promise<T> {
  const { openPromise } = await import('yauzl');
  const fail = (error: unknown): never => {
    throw toFault(path, error);
  };
  const zip = await openPromise(path, { autoClose: false }).catch(fail);
  try {
    return await use(await contentsOf(path, zip).catch(fail));
  } finally {
    zip.close();
  }
}
