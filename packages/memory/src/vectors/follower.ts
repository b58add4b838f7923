import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toZaxyError } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { erasureMark } from './erasure-mark.js';
import type { SessionVectors } from './session-vectors.js';
import type { VectorSources } from './sources.js';

/** Lets a burst of appends be embedded as one batch. */
const FOLLOW_DELAY_MS = 250;
/** Hooks and other hosts write without telling this process. */
const LOOK_AGAIN_MS = 15_000;
const MAX_RETRY_DELAY_MS = 60_000;

/** Keeps a session's vectors in step with its log. It loads nothing until there is work to do. */
export class VectorFollower {
  readonly path: string;
  private vectors: Promise<SessionVectors> | undefined;
  private erasedUpTo = '';
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private retryDelay = 0;
  private sharedPassages = 0;
  private isRunning = false;
  private isBehind = false;
  private isStopped = false;
  private readonly closing = new AbortController();

  constructor(private readonly sources: VectorSources) {
    this.path = join(sources.indexPath, 'vectors');
  }

  open(): Promise<SessionVectors> {
    return (this.vectors ??= import('./session-vectors.js').then(
      ({ SessionVectors }) => new SessionVectors(this.sources, this.path, this.closing.signal),
    ));
  }

  /** Runs before every read, with a model or without: vectors may be left from an earlier one. */
  async dropErased(ledger: Ledger): Promise<boolean> {
    const mark = erasureMark(ledger);
    if (mark === this.erasedUpTo) return true;
    try {
      if (existsSync(this.path)) await (await this.open()).folder.dropErased(ledger);
      this.erasedUpTo = mark;
    } catch (error) {
      const { code, message } = toZaxyError(error);
      if (code === 'index_damaged') throw error;
      this.sources.warnCaller(
        `Vectors of erased content may remain: ${message} Delete ${this.path}.`,
      );
    }
    return mark === this.erasedUpTo;
  }

  /** Embeds what is new in the background, in a process that lives on. */
  followSoon(): void {
    this.isBehind = true;
    if (this.retryDelay === 0) this.schedule(FOLLOW_DELAY_MS);
  }

  /** Starts no more work in the background. Callers can still have the session embedded. */
  stopFollowing(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  close(): void {
    this.stopFollowing();
    this.closing.abort();
  }

  /** Never puts off a run that is due sooner. */
  private schedule(delay: number): void {
    const { embedder, mayRunInBackground } = this.sources;
    if (!embedder || !mayRunInBackground || this.isStopped || this.isRunning) return;
    if (performance.now() + delay >= this.dueAt) return;
    this.dueAt = performance.now() + delay;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      [this.dueAt, this.isRunning, this.isBehind] = [Infinity, true, false];
      void this.follow();
    }, delay).unref();
  }

  private async follow(): Promise<void> {
    try {
      const vectors = await this.open();
      const { passages } = await vectors.fill();
      if (passages !== this.sharedPassages) await vectors.share();
      [this.sharedPassages, this.retryDelay] = [passages, 0];
    } catch (error) {
      if (this.isStopped) return;
      const { message, remediation } = toZaxyError(error);
      this.sources.warnOperator(`Embedding failed and will be retried. ${message} ${remediation}`);
      this.retryDelay = Math.min(4 * (this.retryDelay || FOLLOW_DELAY_MS), MAX_RETRY_DELAY_MS);
      this.retryDelay = Math.max(this.retryDelay, (error as { pauseMs?: number }).pauseMs ?? 0);
    } finally {
      this.isRunning = false;
    }
    this.schedule(this.retryDelay || (this.isBehind ? FOLLOW_DELAY_MS : LOOK_AGAIN_MS));
  }
}
