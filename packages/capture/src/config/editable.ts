import type { Json } from '@zaxy/eventloom';

export type Key = string | number;

/** A settings file under edit. What an edit does not touch, comments included, stays. */
export interface SettingsText {
  get(keys: readonly Key[]): Json | undefined;
  /** Creates the objects on the way. An index one past the end appends to a list. */
  set(keys: readonly Key[], value: Json): void;
  delete(keys: readonly Key[]): void;
  /** Whether the value is an object or list with no item and no comment. */
  isEmpty(keys: readonly Key[]): boolean;
  toString(): string;
}
