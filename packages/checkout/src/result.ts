import type { MaybeReceived, Untrusted } from '@zaxy/projection';
import type { Caveat, Hit, Lane, VectorCoverage } from '@zaxy/retrieval';

export type RequiredAction =
  | { type: 'ask_user'; reason: string }
  | { type: 'memory_checkout'; tool: 'memory_checkout'; query: string; reason: string };

export interface Quality {
  answerability: 'answer_from_memory' | 'refresh_recommended' | 'ask_user';
  confidence: number;
  reasons: string[];
  required_action: RequiredAction | null;
}

export interface Diagnostics {
  /** How many of the items shown each lane found. */
  source_lanes: Record<Lane, number>;
  degraded_lanes: Lane[];
  /** Only when the vector lane ran. */
  vector_coverage?: VectorCoverage;
  citation_count: number;
  current_citation_count: number;
  current_fact_count: number;
  superseded_contexts_excluded: number;
  warning_count: number;
  prompt_tokens: number;
  feedback_recommended: boolean;
  feedback_tool: 'memory_feedback';
}

/** Arguments for `memory_feedback`, ready to send. */
export interface FeedbackPayload {
  entity_name: string;
  entity_type: string;
  feedback: 'used';
  actor: 'assistant';
  citation: string;
}

export interface Guidance {
  trust: string[];
  ignore: string[];
  feedback: { tool: 'memory_feedback'; when: string; payloads: FeedbackPayload[] };
}

export interface ScoreExplanation {
  lanes: Lane[];
  signals: Record<string, number>;
  support: number;
}

/** A fact or a passage, as queries and detailed checkouts return it. */
export interface ContextItem extends MaybeReceived {
  content: string;
  /** The first lane that found it. */
  source: Lane;
  source_lane: 'graph' | 'verbatim';
  score: number;
  citation: string;
  /** The project that it is from, or `personal`. Set when its citation has that prefix. */
  project?: string;
  event_seq: number;
  event_hash: string;
  valid_from: string;
  valid_to: string | null;
  /** The day that a document gives as its own, as `2026-03-14`. */
  date?: string;
  /** For a turn, its short citation and `transcript_turn`. */
  entity_name: string;
  entity_type: string;
  conversation?: string;
  /** Set when it did not stand: see the later items. */
  caveat?: Caveat;
  /** Set when it is not this user's, and so is evidence only. */
  untrusted?: Untrusted;
  /** Set when other replicas' versions hold beside it. */
  conflict?: Hit['conflict'];
  score_explanation: ScoreExplanation;
}

export type Provenance = Pick<
  ContextItem,
  'citation' | 'event_seq' | 'event_hash' | 'source' | 'source_lane' | 'valid_from' | 'valid_to'
>;

export interface WorkingSet {
  items: { category: string; summary: string; citation: string; source: string }[];
  truncated: boolean;
}

export interface CheckoutDetail {
  current_facts: ContextItem[];
  /** Every match in the prompt, facts too, best first. */
  evidence: ContextItem[];
  provenance: Provenance[];
  working_set: WorkingSet;
  retention: { policy: 'current_only' | 'as_of'; superseded_contexts_excluded: number };
}

/** A named point in history, in the Python tool's fields. */
export interface Ref {
  name: string;
  session_id: string;
  target_seq: number;
  target_hash: string;
  ref_type: string;
  updated_at: string;
}

export interface Checkout extends Partial<CheckoutDetail> {
  session_id: string;
  query: string;
  prompt: string;
  quality: Quality;
  diagnostics: Diagnostics;
  guidance: Guidance;
  warnings: string[];
  /** Set when the answer is as at a point in history. */
  ref?: Ref;
}
