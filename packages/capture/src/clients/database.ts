import type { JsonObject } from '@zaxy/eventloom';

export type Query = (sql: string, ...values: string[]) => Record<string, unknown>[];

/** How to read a history that a client keeps in SQLite. */
export interface HistoryDatabase {
  /** SQL for each conversation's `id`, `cwd` and `began`, in milliseconds. */
  conversations: string;
  /** SQL for a `stamp` of the conversation with the given id, which changes when it does. */
  stamp: string;
  /** The conversation as the records of the client's transcript format. */
  records(query: Query, id: string): AsyncIterable<JsonObject> | Iterable<JsonObject>;
}
