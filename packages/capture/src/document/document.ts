import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { maskKeepingLines } from '@zaxy/eventloom';
import { tagRemover } from '@zaxy/projection/internal';
import type { ImportItem, ImportSource } from '../contract.js';
import { utf8Chunks } from '../input/bytes.js';
import { unreadable } from '../input/unreadable.js';
import { withoutBase64 } from '../text/base64.js';
import { UNSTORED_TAGS } from '../text/clean.js';
import { chunksOf } from './chunks.js';
import { dateOfNote } from './date.js';

export const DOCUMENT = 'document';

const MAX_DOCUMENT_BYTES = 16 << 20;

/** What is taken out leaves its line breaks behind, so that cited line numbers stay true. */
function lineBreaksOf(text: string): string {
  return text.replace(/[^\n]+/g, '');
}

const withoutUnstored = tagRemover(UNSTORED_TAGS, lineBreaksOf);

async function readWhole(source: ImportSource): Promise<{ text: string; sha256: string }> {
  const hash = createHash('sha256');
  async function* open(): AsyncIterable<Uint8Array> {
    for await (const chunk of source.open()) {
      hash.update(chunk);
      yield chunk;
    }
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of utf8Chunks({ name: source.name, open })) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) {
      throw unreadable(source.name, 'is larger than 16 MiB', 'Split it into smaller documents.');
    }
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw unreadable(source.name, 'is not UTF-8 or UTF-16 text', 'Save it as UTF-8.');
  }
  return { text: bytes.toString(), sha256: hash.digest('hex') };
}

export async function readDocument(source: ImportSource): Promise<ImportItem[]> {
  const { text, sha256 } = await readWhole(source);
  const lines = maskKeepingLines(withoutUnstored(text.replace(/\r\n?/g, '\n')))
    .split('\n')
    .map((line) => withoutBase64(line));
  const path = source.name.replaceAll('\\', '/');
  const chunks = chunksOf(lines);
  // A document that was emptied must still retire what it said before.
  if (chunks.length === 0) chunks.push({ start_line: 1, end_line: 1, content: '' });
  const { date, problem } = dateOfNote(path, lines);
  const events = chunks.map((chunk): ImportItem => {
    const payload = {
      source: DOCUMENT,
      path,
      ...chunk,
      sha256,
      ...(date && { observed_at: date }),
    };
    return { kind: 'event', draft: { type: 'document.indexed', actor: 'zaxy', payload } };
  });
  return problem ? [{ kind: 'problem', ...problem }, ...events] : events;
}
