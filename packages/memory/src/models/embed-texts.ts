import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder } from '@zaxy/retrieval';
import { MAX_DIMENSION } from './limits.js';

/** Embeds, and lets through only one finite vector for each text, all of one dimension. */
export async function embedTexts(
  embedder: Embedder,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  if (texts.length === 0) return [];
  const wellFormed = texts.map((text) => text.toWellFormed());
  const vectors = await embedder.embed(wellFormed, signal);
  const dimension = vectors[0]?.length ?? 0;
  const isSound = (vector: Float32Array): boolean =>
    vector.length === dimension && vector.every(Number.isFinite);
  const fits = dimension > 0 && dimension <= MAX_DIMENSION;
  if (fits && vectors.length === texts.length && vectors.every(isSound)) return vectors;
  throw new ZaxyError('model_unavailable', `${embedder.model} gave vectors that cannot be used.`, {
    remediation: `A model must give each text one vector, all of one length, up to ${MAX_DIMENSION}.`,
  });
}
