import { sha256, type JsonObject } from '@zaxy/eventloom';
import { fold } from '@zaxy/text';

export interface EntityRef {
  type: string;
  name: string;
}

export interface Entity extends EntityRef {
  /** 24 hex digits, from the type and the name. Index this, never the name, which may be long. */
  id: string;
}

/** Holds over `[validFrom, validTo)`, in milliseconds since 1970. Null is an open end. */
export interface Validity {
  validFrom: number;
  validTo: number | null;
}

/** One version of an entity. An event asserts at most one, so `seq` is its identity. */
export interface Fact extends Validity {
  seq: number;
  citation: string;
  entity: Entity;
  summary: string;
  properties: JsonObject;
  /** The `seq` of the fact that replaced this one. */
  supersededBy: number | null;
}

/** Why an event may not instruct, and is evidence at most: it came with a `clone`. */
export type Untrusted = 'clone';

export interface Inference {
  confidence: number;
  method: string;
}

/** One version of an edge. `(seq, ordinal)` is its identity. */
export interface Relation extends Validity {
  seq: number;
  ordinal: number;
  citation: string;
  type: string;
  source: Entity;
  target: Entity;
  /** Null for an edge that its event states outright. */
  inference: Inference | null;
}

export function holdsAt({ validFrom, validTo }: Validity, time: number): boolean {
  return validFrom <= time && (validTo === null || time < validTo);
}

/** A short, fixed-length key for any strings. */
export function digest(...parts: string[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24);
}

/** Text that every database keeps as it is: PostgreSQL refuses NUL, and all alter lone surrogates. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\u2400');
}

export function toEntity({ type, name }: EntityRef): Entity {
  return { id: digest(type, name.normalize()), type: storable(type), name: storable(name) };
}

/** The key of a name as people repeat it: in any case, accents, spacing or closing full stop. */
export function nameKey(name: string): string {
  return digest(fold(storable(name)).replace(/\s+/g, ' ').trim().replace(/\.$/, ''));
}
