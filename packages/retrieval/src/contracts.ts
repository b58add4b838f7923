import type { LogEvent } from '@zaxy/eventloom';
import type { Fact, Passage, Untrusted } from '@zaxy/projection';
import type { Span } from './passages/paragraphs.js';

export const LANES = ['exact', 'keyword', 'vector', 'traversal', 'verbatim'] as const;
export type Lane = (typeof LANES)[number];

export interface Embedder {
  /** Names the model. Vectors of different models are never compared. */
  readonly model: string;
  /** Where it is known beforehand. */
  readonly dimension?: number;
  /** Called before `model` is read, for an embedder whose name depends on its files. */
  prepare?(): Promise<unknown>;
  /** One vector of unit length for each text. */
  embed(texts: readonly string[], signal?: AbortSignal): Promise<Float32Array[]>;
  close?(): void;
}

export interface Reranker {
  readonly model: string;
  /** How well each text answers the query, as a logit. No texts is a hint to get ready. */
  score(query: string, texts: readonly string[]): Promise<number[]>;
  close?(): void;
}

/** What a package of models is given. Creating a model should load nothing yet. */
export interface ModelContext {
  /** The workspace's folder, from which relative paths start. */
  root: string;
  setting: (name: string) => string | undefined;
  onDownload?: (bytes: number, total: number) => void;
}

/** How much of a session the vector lane can see. */
export interface VectorCoverage {
  model: string;
  /** The passages that have their vectors, out of all. */
  embedded: number;
  passages: number;
  /** Passages that lack a vector because the model refused their text. Left out when there are none. */
  skipped?: number;
  /** Embedded passages of which the model took only a shortened text. Likewise. */
  shortened?: number;
}

/** What the vector lane found for one question. */
export interface SemanticMatch {
  /** The events whose passages are nearest. */
  nearest: number[];
  /** 1 for the nearest passage, 0 for an average one or one without a vector. */
  closeness(seq: number): number;
}

/** A stretch of a passage's text that is worth showing. */
export interface Paragraph extends Span {
  /** Its score, as a share of its hit's. */
  share: number;
}

/** Why a passage should not be taken as it stands. */
export type Caveat = 'undone' | 'objected' | 'retracted' | 'reverted' | 'changed' | 'retired';

export interface Hit {
  event: LogEvent;
  passage: Passage;
  /** Absent for a turn. */
  fact: Fact | undefined;
  validFrom: number;
  validTo: number | null;
  score: number;
  lanes: Lane[];
  /** What each ranking signal added to the score, or the factor that it multiplied it by. */
  signals: Record<string, number>;
  /** How much of the question it covers, from 0 to 1, whatever else was found. */
  support: number;
  /** @internal What no model may raise its support above, since it only looks like an answer. */
  maxSupport?: number;
  /** @internal Best first, and empty if it only repeats better hits. Without it, any part may be shown. */
  paragraphs?: Paragraph[];
  caveat?: Caveat;
  /** Set when it is not this user's, and so is evidence only. */
  untrusted?: Untrusted;
  /** Set when other replicas' versions hold beside this fact. */
  conflict?: { author: string; with: { citation: string; author: string }[] };
}

export interface SearchResult {
  /** Best first. Each holds at the time asked, and its seal has been checked. */
  hits: Hit[];
  /** The question's terms, weighted by rarity. The weights add up to 1. */
  termWeights: ReadonlyMap<string, number>;
  /** Matches left out because they do not hold at the time asked. */
  supersededExcluded: number;
  degradedLanes: Lane[];
  vectorCoverage?: VectorCoverage;
  warnings: string[];
}
