import { crc32 } from 'node:zlib';
import type { Embedder } from '@zaxy/retrieval';
import { normalise } from '@zaxy/retrieval/vectors';
import { textTerms } from '@zaxy/text';

/** For tests. It spreads a text's words over the dimensions, and knows nothing of their meaning. */
export function hashEmbedder(dimension = 384): Embedder {
  const embedOne = (text: string): Float32Array => {
    const vector = new Float32Array(dimension);
    for (const term of textTerms(text)) {
      const code = crc32(term);
      const at = (code >>> 1) % dimension;
      vector[at] = (vector[at] ?? 0) + (code & 1 ? 1 : -1);
    }
    return normalise(vector);
  };
  return { model: 'hash', dimension, embed: (texts) => Promise.resolve(texts.map(embedOne)) };
}
