import type { LogEntry } from '@zaxy/memory';
import { useEffect, useRef, useState } from 'preact/hooks';
import { get, toFailure, useApi, type Failure } from '../api.js';

/** A list of events, newest first, of which only a part is loaded. */
export interface Rows {
  count: number;
  /** Whether `count` is all there is. */
  complete: boolean;
  /** Goes up by one for each row that is added at the top. */
  arrived: number;
  /** Undefined until it is loaded, and null for a line that cannot be read. */
  at: (index: number) => LogEntry | null | undefined;
  error: Failure | undefined;
}

export type Range = [first: number, last: number];

/** Loads are aligned to blocks, so that most scrolling needs none. */
const BLOCK = 100;

/** Every event. A row's place gives its sequence number, so any part loads at once. */
export function useAllRows(head: number, [first, last]: Range, revision: string): Rows {
  const top = (Math.ceil((head - first) / BLOCK) + 1) * BLOCK;
  const bottom = Math.max(0, (Math.floor((head - last) / BLOCK) - 1) * BLOCK);
  const stretch = { before_seq: top + 1, after_seq: bottom, limit: Math.max(1, top - bottom) };
  // One request at a time: a drag of the scroll bar would leave the server hundreds to work off.
  const { data, error } = useApi('log', stretch, `${top} ${bottom} ${revision}`, 'rows');
  const bySeq = new Map(data?.entries.map((entry) => [entry.seq, entry]));
  const [newest, oldest] = [Math.max(...bySeq.keys()), Math.min(...bySeq.keys())];
  const isLoaded = (seq: number): boolean => seq < newest && (seq > oldest || oldest < BLOCK);
  const at: Rows['at'] = (index) =>
    bySeq.get(head - index) ?? (isLoaded(head - index) ? null : undefined);
  return { count: head, complete: true, arrived: head, at, error };
}

interface Found {
  entries: LogEntry[];
  head: number;
  arrived: number;
  next: number | null;
}

type Filter = Record<'text' | 'type', string | undefined>;

async function search(filter: Filter, before?: number): Promise<Found> {
  const page = await get('log', { ...filter, before_seq: before, limit: BLOCK });
  return { entries: page.entries, head: page.head_seq, arrived: 0, next: page.next_before_seq };
}

async function withOlder(filter: Filter, found: Found): Promise<Found> {
  const { entries, next } = await search(filter, found.next ?? 0);
  return { ...found, entries: [...found.entries, ...entries], next };
}

async function withNewer(filter: Filter, found: Found): Promise<Found> {
  const since = { after_seq: found.head, limit: BLOCK };
  const page = await get('log', { ...filter, ...since });
  const erasures = await get('log', { type: 'memory.erased', ...since });
  // What is loaded may hold erased text, or no longer join up with what is new.
  if (erasures.entries.length > 0 || page.next_before_seq !== null || page.head_seq < found.head)
    return search(filter);
  const entries = [...page.entries, ...found.entries];
  return { ...found, entries, head: page.head_seq, arrived: found.arrived + page.entries.length };
}

/** The events that pass a filter, which must not change. More load as the end comes into view. */
export function useFoundRows(filter: Filter, [, last]: Range, revision: string): Rows {
  const [state, setState] = useState<{ found?: Found; revision?: string; error?: Failure }>({});
  const busy = useRef(false);
  const { found, error } = state;
  const wantsOlder = Boolean(found?.next) && !error && last + 20 >= (found?.entries.length ?? 0);
  useEffect(() => {
    const isStale = state.revision !== revision;
    if (busy.current || !(isStale || wantsOlder)) return;
    busy.current = true;
    void (found ? (isStale ? withNewer : withOlder)(filter, found) : search(filter))
      .then(
        (more) => ({ found: more }),
        (thrown: unknown) => ({ found, error: toFailure(thrown) }),
      )
      .then((outcome) => {
        busy.current = false;
        setState({ ...outcome, revision });
      });
  }, [state, revision, wantsOlder]);
  const { entries = [], arrived = 0, next } = found ?? {};
  const at: Rows['at'] = (index) => entries[index];
  return { count: entries.length, complete: next === null, arrived, at, error };
}
