export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** What a caller asks to have recorded. */
export interface EventDraft {
  type: string;
  actor: string;
  payload: Record<string, unknown>;
}

export interface Security {
  sensitivity: string;
  redacted_paths: string[];
}

/** Where an event is. With `position`, reading it needs no search. */
export interface EventLocator {
  seq: number;
  /** Opaque, and meaningful only to the log that gave it. */
  position?: number;
}

export interface LogEvent extends EventLocator {
  timestamp: string;
  type: string;
  actor: string;
  thread: string;
  payload: JsonObject;
  security: Security | null;
  prevHash: string | null;
  hash: string;
  /** The sealed text exactly as stored, without its line ending. */
  line: string;
  position: number;
}

/** An event in the field names of the format 1 envelope, for output. */
export interface EventRecord {
  seq: number;
  timestamp: string;
  type: string;
  actor: string;
  thread: string;
  payload: JsonObject;
  security: Security | null;
  prev_hash: string | null;
  hash: string;
}

export function toRecord(event: LogEvent): EventRecord {
  const { seq, timestamp, type, actor, thread, payload, security, prevHash, hash } = event;
  return { seq, timestamp, type, actor, thread, payload, security, prev_hash: prevHash, hash };
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
