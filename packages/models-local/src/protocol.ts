import type { Pooling } from './pooling.js';

export type ModelKind = 'embedder' | 'reranker';

/** What the model's process is started with. */
export interface Launch {
  kind: ModelKind;
  /** A name on the hub, or the absolute path of a folder. */
  source: string;
  cacheFolder: string;
  hub: string | undefined;
  threads: number;
}

/** How a text is to be read. */
export interface Recipe {
  poolings: readonly Pooling[];
  /** The tokenizer's and the model's own limits apply too. */
  maxTokens: number | undefined;
}

/** Each text is run alone, or paired with the query. */
export interface Request {
  id: number;
  texts: readonly string[];
  query?: string;
  recipe: Recipe;
}

export type Message =
  | { id: number; outputs: Float32Array[] }
  | { id: number; failure: string }
  | { downloaded: number; total: number };
