import { isObject, type EventDraft, type Json, type JsonObject } from '@zaxy/eventloom';
import type { RecordReader } from '../contract.js';

/** Reads records that may each hold a list, in which one bad entry must not cost the others. */
export abstract class ListReader implements RecordReader {
  private readonly problems: string[] = [];

  abstract read(record: JsonObject): EventDraft[] | string;

  /** What was wrong with the entries read since the last call. */
  takeProblems(): string[] {
    return this.problems.splice(0);
  }

  /** `noun` is what a problem calls an entry. */
  protected readEach(
    noun: string,
    entries: readonly Json[],
    read: (entry: JsonObject, at: number) => EventDraft[] | string,
  ): EventDraft[] {
    return entries.flatMap((entry, at) => {
      const result = isObject(entry) ? read(entry, at) : 'not an object';
      if (typeof result !== 'string') return result;
      this.problems.push(`${noun} ${at + 1}: ${result}`);
      return [];
    });
  }
}
