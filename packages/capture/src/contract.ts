import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Project } from './events/project.js';

export interface ImportSource {
  /** The path, relative to the workspace when inside it. */
  name: string;
  /** @internal ISO 8601. It dates the records of a format that has no times. */
  modifiedAt?: string;
  /** May be called more than once. */
  open(): AsyncIterable<Uint8Array>;
}

export type ImportItem =
  { kind: 'event'; draft: EventDraft } | { kind: 'problem'; line: number; reason: string };

export interface ReadContext {
  fileName: string;
  modifiedAt?: string;
  project: Project;
}

export interface RecordReader {
  /** The record's events, or the reason why it cannot be taken. */
  read(record: JsonObject): EventDraft[] | string;
  /** Told of each record that is not valid JSON. */
  skip?(text: string): void;
}

/** A format whose files are a series of JSON objects. */
export interface RecordFormat {
  name: string;
  recognises(record: JsonObject): boolean;
  reader(context: ReadContext): RecordReader;
}

/** The format of a file that its client keeps appending to. */
export interface TranscriptFormat<State = unknown> extends RecordFormat {
  /** The reader keeps `state` up to date. It is plain JSON, and holds only text fit to store. */
  reader(context: ReadContext, state?: State): RecordReader & { state: State };
  /** `likely` are folders to choose from, for a record that has only a hash of its own. */
  cwdOf(record: JsonObject, likely?: readonly string[]): string | undefined;
}
