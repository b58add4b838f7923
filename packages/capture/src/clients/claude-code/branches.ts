import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Origin } from '../../events/origin.js';
import { remember } from '../../events/remember.js';
import { beginExchange, undoLast, type Exchange } from '../../events/trail.js';
import { textOf } from '../../input/values.js';

// A rewind leaves no record. The next prompt merely names an earlier record as its parent.

export interface Branch extends Exchange {
  prompt?: string;
  /** Its latest records, to one of which the next prompt attaches. */
  tail: string[];
  /** Whether its prompt began the conversation, and a record has named that as its parent. */
  root?: 'alone' | 'continued';
  /** Whether it is the first that was read, and goes on from a record that was not. */
  isSequel?: boolean;
}

const TAIL_LENGTH = 8;

function holderOf(trail: readonly Branch[], parent: unknown): number {
  return typeof parent === 'string' ? trail.findLastIndex(({ tail }) => tail.includes(parent)) : -1;
}

/** Notes where a record that is no prompt attaches. */
export function extendBranch(trail: Branch[], record: JsonObject): void {
  const uuid = textOf(record.uuid);
  if (!uuid || record.isSidechain) return;
  if (trail.length === 0) beginExchange(trail, { tail: [] as string[] });
  const branch = trail.at(holderOf(trail, record.parentUuid));
  if (!branch) return;
  if (branch.root && branch.prompt === record.parentUuid) branch.root = 'continued';
  remember(branch.tail, uuid, TAIL_LENGTH);
}

/** Begins a prompt's exchange, and takes back those that lie between it and its parent. */
export function beginBranch(trail: Branch[], record: JsonObject, origin: Origin): EventDraft[] {
  const prompt = textOf(record.uuid) ?? '';
  if (trail.some((branch) => branch.prompt === prompt)) return [];
  const isRoot = record.parentUuid === null;
  const holder = holderOf(trail, record.parentUuid);
  const isOutside = holder < 0 && typeof record.parentUuid === 'string';
  const first = isRoot ? trail.findLastIndex(({ root }) => root === 'continued') : holder + 1;
  // Only a sequel can be rewound to before its start. Elsewhere an unknown parent is a lost line.
  const isKnown = isRoot ? first >= 0 : holder >= 0 || (isOutside && trail[0]?.isSequel === true);
  const isSequel = isOutside && (trail.length === 0 || isKnown);
  const undone = isKnown ? undoLast(trail, trail.length - first, origin) : [];
  beginExchange<Omit<Branch, 'recordIds'>>(trail, {
    prompt,
    tail: [prompt],
    root: isRoot ? 'alone' : undefined,
    ...(isSequel && { isSequel }),
  });
  return undone;
}
