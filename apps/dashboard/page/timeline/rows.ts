import type { Timeline } from '@zaxy/memory/internal';
import { useApi, type Failure } from '../api.js';
import { toQuery } from '../route.js';

export type Row = NonNullable<Timeline['entries'][number]>;

/** A list of events, newest first, of which only a part is loaded. */
export interface Rows {
  /** Undefined until the first answer. */
  count: number | undefined;
  actors: string[];
  /** Undefined until it is loaded, and null for a line that cannot be read. */
  at: (index: number) => Row | null | undefined;
  error: Failure | undefined;
}

export type Range = [first: number, last: number];
export type Filter = Record<'text' | 'type' | 'actor', string | undefined>;

/** Loads are aligned to blocks, so that most scrolling needs none. */
const BLOCK = 100;

export function useRows(filter: Filter, [first, last]: Range, revision: string): Rows {
  const offset = Math.max(0, Math.floor(first / BLOCK) - 1) * BLOCK;
  const limit = Math.max(BLOCK, (Math.ceil(last / BLOCK) + 1) * BLOCK - offset);
  // One request at a time: a drag of the scroll bar would leave the server hundreds to work off.
  const { data, error, pending } = useApi(
    'timeline',
    { ...filter, offset, limit },
    `${offset} ${limit} ${revision}`,
    toQuery(filter),
  );
  const found = pending ? undefined : data;
  const at: Rows['at'] = (index) => found?.entries[index - found.offset];
  return { count: found?.total, actors: data?.actors ?? [], at, error };
}
