import { checkCount } from '../base/arguments.js';

export interface PageOptions {
  /** Only what holds this text, in any letter case. */
  text?: string;
  offset?: number;
  limit?: number;
}

const MAX_PAGE = 1000;

export function pageOf<T>(
  all: readonly T[],
  { offset = 0, limit }: PageOptions,
  usual: number,
): T[] {
  return all.slice(offset, offset + checkCount(limit ?? usual, 'limit', MAX_PAGE));
}
