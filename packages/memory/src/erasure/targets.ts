import type { JsonObject, LogEvent, PayloadPath } from '@zaxy/eventloom';
import { extract, type Ledger } from '@zaxy/projection';

export interface Target {
  seq: number;
  hash: string;
  /** Undefined when the whole payload goes. */
  paths: PayloadPath[] | undefined;
}

/** An event with more copies than this is not worth keeping, and its voucher would be huge. */
const MAX_PATHS = 200;

function blanked(payload: JsonObject, paths: readonly PayloadPath[]): JsonObject {
  const copy = structuredClone(payload);
  for (const path of paths) {
    let holder: unknown = copy;
    for (const key of path.slice(0, -1)) holder = (holder as JsonObject | undefined)?.[key];
    if (typeof holder === 'object') (holder as JsonObject)[path.at(-1) ?? ''] = '';
  }
  return copy;
}

/** Whether the event would still be the same fact, turn or edge without these fields. */
export function survives(event: LogEvent, paths: readonly PayloadPath[]): boolean {
  if (paths.length > MAX_PATHS || paths.some((path) => path.length === 0)) return false;
  const identity = (payload: JsonObject): string => {
    const { assertion, passage, relations, retirements, from, until } = extract({
      ...event,
      payload,
    });
    const edges = [
      ...relations.filter(({ inference }) => inference),
      ...retirements.filter((each) => 'relation' in each),
    ];
    return JSON.stringify([assertion?.entity, Boolean(passage), edges.length, from, until]);
  };
  return identity(event.payload) === identity(blanked(event.payload, paths));
}

/** What an erasure is to blank. */
export class Targets {
  /** Events that fail their seal. An erasure would vouch for whatever was done to them. */
  readonly broken = new Set<number>();
  private readonly bySeq = new Map<number, Target>();

  constructor(private readonly ledger: Ledger) {}

  /** Adds some fields of an event, or all of it. Says whether all of it now goes. */
  add(event: LogEvent, paths: readonly PayloadPath[] = [[]]): boolean {
    const { seq, hash } = event;
    if (paths.length === 0 || this.takesWhole(seq)) return false;
    if (!this.ledger.isIntact(event)) {
      this.broken.add(seq);
      return false;
    }
    const all = [...(this.bySeq.get(seq)?.paths ?? []), ...paths];
    this.bySeq.set(seq, { seq, hash, paths: survives(event, all) ? all : undefined });
    return this.takesWhole(seq);
  }

  has(seq: number): boolean {
    return this.bySeq.has(seq);
  }

  takesWhole(seq: number): boolean {
    return this.has(seq) && this.bySeq.get(seq)?.paths === undefined;
  }

  /** Copies come before what they copy, so that an erasure that stops midway can be repeated. */
  inOrder(): Target[] {
    return [...this.bySeq.values()].reverse();
  }
}
