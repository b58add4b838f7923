import type { Passage } from '@zaxy/projection';

/** Change it with any change to the chunks that a passage yields. */
export const CHUNK_RULES = 1;

/** A few sentences. One vector for more than that blurs a remark made in passing. */
const CHUNK_LENGTH = 400;
const OPENING_LENGTH = 300;
const SENTENCE_END = /(?<=[.!?;] |[。！？])/g;

/**
 * How much of a passage is embedded. What was written to be kept is embedded whole. Replies and
 * output are most of a log's text, and say what they are about at once; a user's long turn is a paste.
 */
const SHARES: Readonly<Record<Passage['role'], { length: number; count: number }>> = {
  fact: { length: CHUNK_LENGTH, count: Infinity },
  document: { length: CHUNK_LENGTH, count: Infinity },
  user: { length: CHUNK_LENGTH, count: 4 },
  assistant: { length: OPENING_LENGTH, count: 1 },
  system: { length: OPENING_LENGTH, count: 1 },
  tool: { length: OPENING_LENGTH, count: 1 },
};

/** The start of `window`, up to its last sentence end, or else its last space. */
function cut(window: string): string {
  const sentenceEnd = Array.from(window.matchAll(SENTENCE_END)).at(-1)?.index ?? 0;
  const end = [sentenceEnd, window.lastIndexOf(' ') + 1].find((at) => at > window.length / 3);
  return end ? window.slice(0, end) : window.replace(/[\ud800-\udbff]$/, '');
}

/** The texts that stand for a passage in the vector lane, in order. */
export function chunksOf({ text, role, speaker }: Passage): string[] {
  const { length, count } = SHARES[role];
  const flat = text.replace(/\s+/g, ' ').trim();
  const chunks: string[] = [];
  for (let from = 0; from < flat.length && chunks.length < count;) {
    const window = flat.slice(from, from + length);
    const chunk = from + length < flat.length ? cut(window) : window;
    chunks.push(speaker ? `${speaker}: ${chunk.trim()}` : chunk.trim());
    from += chunk.length;
  }
  return chunks;
}
