import { ERASURE_EVENT, type EventLocator, type EventLog } from '@zaxy/eventloom';
import { PROJECTION_VERSION } from '../ledger/indexer.js';
import type { Ledger } from '../ledger/ledger.js';
import { digest } from '../model.js';
import { changesFor, toEventNode } from './changes.js';
import type { ChangeBatch, EventNode, ProjectionStore, Scope, StoreCursor } from './contract.js';

/** Batches of 100 halve Neo4j's rate, and 5,000 gain nothing over 1,000. */
const BATCH_EVENTS = 1000;

type Locate = (seq: number) => EventLocator;

export interface CatchUpOptions {
  batchEvents?: number;
  /** Stops between batches. */
  signal?: AbortSignal;
  onProgress?: (doneSeq: number, targetSeq: number) => void;
  /** Where an event is in the log, which spares a search for it. */
  locate?: Locate;
}

const scopes = new WeakMap<Ledger['map'], Scope>();

/** The scope of a log's graph; undefined while the log is empty. With its ledger, it is read once. */
export async function scopeOf(log: EventLog, ledger?: Ledger): Promise<Scope | undefined> {
  const known = ledger && scopes.get(ledger.map);
  if (known) return known;
  for await (const { hash } of log.read({ onDamage: () => undefined })) {
    const scope = { id: digest(log.session, hash), session: log.session };
    if (ledger?.upTo) scopes.set(ledger.map, scope);
    return scope;
  }
  return undefined;
}

function epochOf(ledger: Ledger): string {
  return `${PROJECTION_VERSION}/${ledger.latest(ERASURE_EVENT)?.seq ?? 0}`;
}

/** How many events a store at this cursor lacks. Activity records at the end do not count. */
export function lagOf(cursor: StoreCursor | null, ledger: Ledger): number {
  const applied = cursor?.epoch === epochOf(ledger) ? cursor.seq : 0;
  return Math.max(0, (ledger.latestChange()?.seq ?? 0) - applied);
}

async function eventsFrom(
  log: EventLog,
  from: EventLocator,
  toSeq: number,
  count: number,
): Promise<EventNode[]> {
  const events: EventNode[] = [];
  for await (const event of log.read({
    from,
    toSeq,
    onDamage: () => undefined,
  })) {
    if (event.seq > (events.at(-1)?.seq ?? from.seq - 1)) events.push(toEventNode(event));
    if (events.length >= count) break;
  }
  return events;
}

/** The store's cursor, after emptying a scope that holds anything but a prefix of this log. */
async function trustedCursor(
  store: ProjectionStore,
  scope: Scope,
  log: EventLog,
  ledger: Ledger,
  locate: Locate,
): Promise<StoreCursor | null> {
  const cursor = await store.cursor(scope);
  if (!cursor) return null;
  const hash =
    cursor.seq === ledger.map.cursor?.seq
      ? ledger.map.cursor.hash
      : (await log.get([locate(cursor.seq)]))[0]?.hash;
  const [version, erasure] = cursor.epoch.split('/');
  // A process that has seen a later erasure than this ledger has may have been here first.
  const [known, stated] = [ledger.latest(ERASURE_EVENT)?.seq ?? 0, Number(erasure)];
  // Unless the log has that erasure, it was swapped for an older copy, and no batch would ever fit.
  const knowsErasures =
    stated > known
      ? (await log.get([{ seq: stated }]))[0]?.type === ERASURE_EVENT
      : stated === known;
  if (hash === cursor.hash && version === PROJECTION_VERSION && knowsErasures) return cursor;
  await store.reset(scope, { scrub: !knowsErasures });
  return null;
}

/** Brings a store up to the ledger. Any number of processes may do so at once. */
export async function catchUp(
  store: ProjectionStore,
  scope: Scope,
  log: EventLog,
  ledger: Ledger,
  options: CatchUpOptions = {},
): Promise<void> {
  const { batchEvents = store.batchEvents ?? BATCH_EVENTS, signal, onProgress } = options;
  const locate = options.locate ?? ((seq: number) => ({ seq }));
  const target = Math.min(ledger.upTo, ledger.latestChange()?.seq ?? 0);
  const epoch = epochOf(ledger);
  const batchAfter = async (cursor: StoreCursor | null): Promise<ChangeBatch | undefined> => {
    if ((cursor?.seq ?? 0) >= target || (cursor?.epoch ?? epoch) !== epoch) return undefined;
    const events = await eventsFrom(log, locate((cursor?.seq ?? 0) + 1), target, batchEvents);
    const last = events.at(-1);
    return last && changesFor(ledger, events, cursor, { seq: last.seq, hash: last.hash, epoch });
  };

  let batch = await batchAfter(await trustedCursor(store, scope, log, ledger, locate));
  while (batch && !signal?.aborted) {
    // Making a batch costs about as much as a server takes to write it, so the two overlap.
    const [applied, next] = await Promise.all([
      store.apply(scope, batch),
      batchAfter(batch.cursor),
    ]);
    const cursor = applied ? batch.cursor : await trustedCursor(store, scope, log, ledger, locate);
    onProgress?.(cursor?.seq ?? 0, target);
    batch = applied ? next : await batchAfter(cursor);
  }
}
