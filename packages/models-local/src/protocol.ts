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

/** Each text is run alone, or paired with the query. */
export interface Request {
  id: number;
  texts: readonly string[];
  query?: string;
}

export type Message =
  | { id: number; outputs: Float32Array[] }
  | { id: number; failure: string }
  | { downloaded: number; total: number };
