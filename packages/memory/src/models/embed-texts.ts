import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder } from '@zaxy/retrieval';
import { MAX_DIMENSION } from './limits.js';

/** What came of one text. With both a vector and a refusal, the vector is of the text's start. */
export interface Attempt {
  vector?: Float32Array;
  /** What the model said to the whole text. */
  refusal?: string;
  /** Given where there is no vector to show it. */
  dimension?: number;
}

/** An embedder that may refuse a text, or too many at once, and can work round that. */
export interface ChoosyEmbedder extends Embedder {
  /** Names the server and the model, to which `batchLimit` belongs. */
  readonly address: string;
  /** Set once a larger batch has been refused. */
  batchLimit: number | undefined;
  /** Throws only when no text can be embedded. */
  attempt(texts: readonly string[], signal?: AbortSignal): Promise<Attempt[]>;
}

export const isChoosy = (embedder: Embedder): embedder is ChoosyEmbedder =>
  'attempt' in embedder && 'batchLimit' in embedder;

export const dimensionIn = ([first]: readonly Attempt[]): number | undefined =>
  first?.vector?.length ?? first?.dimension;

/** Lets through only one attempt for each text, with finite vectors that are all of one dimension. */
export async function attemptTexts(
  embedder: Embedder,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Attempt[]> {
  if (texts.length === 0) return [];
  const wellFormed = texts.map((text) => text.toWellFormed());
  const attempts: Attempt[] = isChoosy(embedder)
    ? await embedder.attempt(wellFormed, signal)
    : (await embedder.embed(wellFormed, signal)).map((vector) => ({ vector }));
  const dimension = dimensionIn(attempts) ?? 0;
  const isSound = ({ vector, refusal }: Attempt): boolean =>
    vector ? vector.length === dimension && vector.every(Number.isFinite) : refusal !== undefined;
  const fits = dimension > 0 && dimension <= MAX_DIMENSION;
  if (fits && attempts.length === texts.length && attempts.every(isSound)) return attempts;
  throw new ZaxyError('model_unavailable', `${embedder.model} gave vectors that cannot be used.`, {
    remediation: `A model must give each text one vector, all of one length, up to ${MAX_DIMENSION}.`,
  });
}

/** For texts that cannot be done without, such as a question. A vector of a text's start will do. */
export async function embedTexts(
  embedder: Embedder,
  texts: readonly string[],
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  return (await attemptTexts(embedder, texts, signal)).map(({ vector, refusal = '' }) => {
    if (vector) return vector;
    throw new ZaxyError('model_unavailable', refusal, {
      remediation: 'It takes other texts, so try other words.',
    });
  });
}
