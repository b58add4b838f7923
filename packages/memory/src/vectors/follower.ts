import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { toZaxyError } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context.js';
import { erasureMark } from './erasure-mark.js';
import type { SessionVectors } from './session-vectors.js';

/** Lets a burst of appends be embedded as one batch. */
const FOLLOW_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 300_000;

/** Keeps a session's vectors in step with its log. It loads nothing until there is work to do. */
export class VectorFollower {
  readonly path: string;
  private vectors: Promise<SessionVectors> | undefined;
  private erasedUpTo = '';
  private timer: NodeJS.Timeout | undefined;
  private isRunning = false;
  private isBehind = false;
  private isStopped = false;
  private readonly closing = new AbortController();

  constructor(private readonly context: SessionContext) {
    this.path = join(context.indexPath, 'vectors');
  }

  open(): Promise<SessionVectors> {
    return (this.vectors ??= import('./session-vectors.js').then(
      ({ SessionVectors }) => new SessionVectors(this.context, this.path, this.closing.signal),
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
      this.context.notice(`Vectors of erased content may remain: ${message} Delete ${this.path}.`);
    }
    return mark === this.erasedUpTo;
  }

  /** Embeds what is new in the background, in a process that lives on. */
  followSoon(delay = FOLLOW_DELAY_MS): void {
    const { models, longLived } = this.context.services;
    if (!models.embedder || !longLived || this.isStopped) return;
    this.isBehind = true;
    if (this.timer || this.isRunning) return;
    this.timer = setTimeout(() => void this.follow(delay), delay).unref();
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

  private async follow(lastDelay: number): Promise<void> {
    [this.timer, this.isRunning, this.isBehind] = [undefined, true, false];
    let delay = FOLLOW_DELAY_MS;
    try {
      const vectors = await this.open();
      if ((await vectors.fill()).passages > 0) await vectors.share();
    } catch (error) {
      if (this.closing.signal.aborted) return;
      const { message, remediation } = toZaxyError(error);
      this.context.services.onNotice(`Embedding is put off. ${message} ${remediation}`);
      [this.isBehind, delay] = [true, Math.min(4 * lastDelay, MAX_RETRY_DELAY_MS)];
    } finally {
      this.isRunning = false;
    }
    if (this.isBehind) this.followSoon(delay);
  }
}
