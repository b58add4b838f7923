import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ZaxyError } from '@zaxy/eventloom';
import type { Attempt, ChoosyEmbedder } from './embed-texts.js';
import { postTo, type Endpoint, type Post } from './endpoint.js';
import type { Setback } from './setback.js';

/** Text Embeddings Inference takes 32 by default. A lower limit is found by trying. */
const BATCH_TEXTS = 32;
const RETRIES = 4;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 60_000;
/** A few words. Less than that says nothing of the text that it stands for. */
const SHORTEST_TEXT = 32;
const LONGEST_PAUSE_MS = 3_600_000;

class HttpEmbedder implements ChoosyEmbedder {
  readonly model: string;
  readonly dimension: number | undefined;
  readonly address: string;
  batchLimit: number | undefined;
  private readonly post: Post;

  constructor(private readonly endpoint: Endpoint) {
    this.model = endpoint.model ?? endpoint.url.host;
    this.dimension = endpoint.dimension;
    this.address = `${endpoint.url.origin}${endpoint.url.pathname} ${this.model}`;
    this.post = postTo(endpoint);
  }

  async embed(texts: readonly string[], signal?: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const batch of this.batchesOf(texts)) {
      const outcome = await this.request(batch, signal);
      if (!Array.isArray(outcome)) throw this.failure(outcome);
      vectors.push(...outcome);
    }
    return vectors;
  }

  async attempt(texts: readonly string[], signal?: AbortSignal): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    for (const batch of this.batchesOf(texts)) attempts.push(...(await this.settle(batch, signal)));
    return attempts;
  }

  /** Each is cut when it is asked for, by the limit that holds then. */
  private *batchesOf(texts: readonly string[], most = BATCH_TEXTS): Generator<readonly string[]> {
    for (let from = 0; from < texts.length;) {
      const batch = texts.slice(from, from + Math.min(most, this.batchLimit ?? most));
      from += batch.length;
      yield batch;
    }
  }

  /** Halves a refused batch until the texts at fault stand alone. */
  private async settle(
    batch: readonly string[],
    signal: AbortSignal | undefined,
    isPart = false,
  ): Promise<Attempt[]> {
    // For a part of a batch, halving again is as good as a retry.
    const isPatient = !isPart || batch.length === 1;
    let outcome = await this.request(batch, signal, isPatient);
    if (!isPart && !Array.isArray(outcome)) {
      await this.probe(signal);
      // A refusal is remembered, so it must not be one that has just passed.
      outcome = await this.request(batch, signal, false);
    }
    if (Array.isArray(outcome)) return outcome.map((vector) => ({ vector }));
    if (batch.length === 1) return [await this.shorten(batch[0] ?? '', outcome, signal)];

    const half = Math.ceil(batch.length / 2);
    const attempts: Attempt[] = [];
    for (const part of this.batchesOf(batch, half))
      attempts.push(...(await this.settle(part, signal, true)));
    // No text was at fault, so their number was, unless the server only stumbled.
    if (attempts.every(({ refusal }) => !refusal) && (isPatient || !outcome.retry))
      this.batchLimit = Math.min(half, this.batchLimit ?? half);
    return attempts;
  }

  private async shorten(
    text: string,
    { reason }: Setback,
    signal: AbortSignal | undefined,
  ): Promise<Attempt> {
    const refusal = this.said(reason);
    for (let length = text.length >> 1; length >= SHORTEST_TEXT; length >>= 1) {
      const start = text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
      const outcome = await this.request([start], signal, false);
      if (Array.isArray(outcome)) return { vector: outcome[0], refusal };
    }
    // The endpoint may have begun to refuse everything since the last probe.
    return { refusal, dimension: await this.probe(signal) };
  }

  /** Throws unless a harmless text is taken. It is a new one, which no gateway has in its cache. */
  private async probe(signal: AbortSignal | undefined): Promise<number | undefined> {
    const outcome = await this.request([`Ready check ${randomInt(1e6)}`], signal, false);
    if (!Array.isArray(outcome)) throw this.failure(outcome);
    return outcome[0]?.length;
  }

  /** Throws any setback that the input cannot have caused. */
  private async request(
    input: readonly string[],
    signal: AbortSignal | undefined,
    isPatient = true,
  ): Promise<Float32Array[] | Setback> {
    const { firstRetryMs = FIRST_RETRY_MS } = this.endpoint;
    for (let retries = 0; ; retries++) {
      signal?.throwIfAborted();
      const outcome = await this.post(input);
      if (Array.isArray(outcome)) return outcome;
      const waitMs = outcome.waitMs ?? firstRetryMs * 2 ** retries;
      const isLast = !outcome.retry || retries === RETRIES || waitMs > MAX_RETRY_MS;
      if (outcome.mayBeInput && (isLast || !isPatient)) return outcome;
      if (isLast) throw this.failure(outcome);
      await sleep(waitMs, undefined, { signal });
    }
  }

  private said(reason: string): string {
    return `The embedding endpoint at ${this.endpoint.url.host} ${reason}.`;
  }

  /** `pauseMs` is for work in the background, which would try again within a minute. */
  private failure({ reason, isQuotaSpent, isUnreachable, waitMs }: Setback): ZaxyError {
    const proxy = isUnreachable ? ' Behind a proxy, check HTTPS_PROXY and NO_PROXY too.' : '';
    const error = new ZaxyError('model_unavailable', this.said(reason), {
      remediation: isQuotaSpent
        ? "The account's quota is used up. Add credit or wait for it to renew, then run `zaxy embed`."
        : `Check ${this.endpoint.settings}.${proxy}`,
    });
    const pauseMs = Math.min(isQuotaSpent ? Infinity : (waitMs ?? 0), LONGEST_PAUSE_MS);
    return Object.assign(error, { pauseMs });
  }
}

export const httpEmbedder = (endpoint: Endpoint): ChoosyEmbedder => new HttpEmbedder(endpoint);
