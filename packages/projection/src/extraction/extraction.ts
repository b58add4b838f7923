import type { Citation, JsonObject } from '@zaxy/eventloom';
import type { EntityRef, Inference } from '../model.js';
import type { CommandRun } from './run.js';

export interface Assertion {
  entity: EntityRef;
  summary: string;
  properties: JsonObject;
}

export interface RelationClaim {
  source: EntityRef;
  type: string;
  target: EntityRef;
  inference: Inference | null;
}

/** Marks a closing that an erasure keeps in force for an event that it blanked. */
export interface Restated {
  /** The event that first stated it. */
  by?: number;
  /** With it, only the cited event's edge of this key ends. */
  edge?: string;
}

/** What an event ends: the versions of a name, all that another event stated, or an edge. */
export type Retirement = { at: number } & (
  | { name: string; type?: string }
  | { citation: Citation; restated?: Restated }
  | { relation: RelationClaim }
);

/** The text of an event, as it is searched and shown. */
export interface Passage {
  text: string;
  /** A turn's role; otherwise what kind of record the text is. */
  role: 'user' | 'assistant' | 'system' | 'tool' | 'document' | 'fact';
  /**
   * Sets a turn apart from others of its role: the user's `answer` to a menu, a `plan` that they
   * approved, or a subagent's `report`.
   */
  form?: 'answer' | 'plan' | 'report';
  speaker?: string;
  conversation?: string;
  /** @internal The date that a document gives itself. A later revision keeps it, but is valid only from its import. */
  date?: { time: number; day: string };
}

export interface Feedback {
  /** The event that was cited, or else the entity that was named. */
  target: number | EntityRef;
  helpful: boolean;
}

/** All that one event says, read without any other event. */
export interface Extraction {
  /** Valid time. */
  from: number;
  until: number | null;
  /** Whether the payload gave `from`. */
  dated: boolean;
  passage?: Passage;
  assertion?: Assertion;
  relations: RelationClaim[];
  retirements: Retirement[];
  feedback?: Feedback;
  /** @internal */
  run?: CommandRun;
}
