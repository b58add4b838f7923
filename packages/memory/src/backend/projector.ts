import { ERASURE_EVENT, ZaxyError, type EventLocator, type EventLog } from '@zaxy/eventloom';
import {
  catchUp,
  scopeOf,
  type CatchUpOptions,
  type Ledger,
  type ProjectionStore,
} from '@zaxy/projection';
import { PassageTable } from '@zaxy/retrieval';
import { withDeadline } from '@zaxy/workspace';
import type { Backend } from './backend.js';

/** Drivers hang or retry for a minute. This keeps a degraded checkout under two seconds. */
const STORE_DEADLINE_MS = 1500;
/** Lets a burst of appends reach the store as one batch. */
const FOLLOW_DELAY_MS = 250;
const RETRY_DELAY_MS = 3000;

type ReadLedger = <T>(read: (ledger: Ledger) => Promise<T>) => Promise<T>;

/** Keeps the backend's graph of one session level with its log. */
export class Projector {
  private running: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private retries = true;
  private readonly closing = new AbortController();

  constructor(
    private readonly backend: Backend,
    private readonly log: EventLog,
    private readonly readLedger: ReadLedger,
  ) {}

  /** Resolves once the store holds every write made before the call. Undefined for the built-in one. */
  async level(onProgress?: CatchUpOptions['onProgress']): Promise<ProjectionStore | undefined> {
    const store = await this.backend.open();
    if (!store) return undefined;
    // A run that is under way may have begun before the newest write; its own caller gets its error.
    await this.running?.catch(() => undefined);
    this.running ??= this.run(store, onProgress).finally(() => (this.running = undefined));
    await this.running;
    return store;
  }

  /** Runs `read` on the level store, or gives up in time and keeps catching up in the background. */
  async lend<T>(read: (store: ProjectionStore) => Promise<T>): Promise<T> {
    const work = this.level().then((store) => read(store as ProjectionStore));
    const late = (): ZaxyError =>
      new ZaxyError('backend_unavailable', 'The backend is busy, behind or not answering.', {
        remediation: 'It catches up by itself; run `zaxy doctor` for details.',
      });
    try {
      return await withDeadline(work, STORE_DEADLINE_MS, late);
    } catch (error) {
      this.followSoon(RETRY_DELAY_MS);
      throw error;
    }
  }

  /** Catches up in the background, if the process lives that long. */
  followSoon(delay = FOLLOW_DELAY_MS): void {
    if (this.timer || this.closing.signal.aborted) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      // Nobody waits for this run. The next checkout meets the same failure and reports it.
      void this.follow()
        .catch(() => false)
        .then((isLevel) => {
          if (!isLevel && this.retries) this.followSoon(RETRY_DELAY_MS);
        });
    }, delay).unref();
  }

  /** For a session that is out of use, which a retry timer would keep in memory. */
  stopRetrying(): void {
    this.retries = false;
  }

  close(): void {
    this.closing.abort();
    clearTimeout(this.timer);
  }

  /** Taking a store from its holder would cost that process all it has loaded; it catches up itself. */
  private async follow(): Promise<boolean> {
    if ((await this.backend.open())?.isHeldElsewhere?.()) return false;
    await this.level();
    return true;
  }

  private async run(
    store: ProjectionStore,
    onProgress: CatchUpOptions['onProgress'],
  ): Promise<void> {
    const erasureIn = (ledger: Ledger): number => ledger.latest(ERASURE_EVENT)?.seq ?? 0;
    const { wrote, erasure } = await this.readLedger(async (ledger) => {
      const outcome = { wrote: false, erasure: erasureIn(ledger) };
      const scope = await scopeOf(this.log, ledger);
      const onBatch = (done: number, total: number): void => {
        outcome.wrote = true;
        onProgress?.(done, total);
      };
      const table = PassageTable.of(ledger);
      const locate = (seq: number): EventLocator => table.locate(seq);
      const options = { onProgress: onBatch, signal: this.closing.signal, locate };
      if (scope) await catchUp(store, scope, this.log, ledger, options);
      return outcome;
    });
    // An erasure that came meanwhile has emptied the store, and this run may have refilled it.
    if (wrote && (await this.readLedger((ledger) => Promise.resolve(erasureIn(ledger)))) > erasure)
      await this.run(store, onProgress);
  }
}
