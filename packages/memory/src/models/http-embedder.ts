import { setTimeout as sleep } from 'node:timers/promises';
import { maskSecrets, messageOf, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { Embedder } from '@zaxy/retrieval';
import { normalise } from '@zaxy/retrieval/vectors';
import { clip, singleLine } from '@zaxy/text';

export interface Endpoint {
  url: URL;
  /** A server with a single model needs none. */
  model: string | undefined;
  apiKey: string | undefined;
  /** Asks the model to shorten its vectors. */
  dimension?: number;
  /** The settings to look at when it fails. */
  settings: string;
  timeoutMs?: number;
  firstRetryMs?: number;
}

/** The smallest limit among common servers: Text Embeddings Inference takes 32 by default. */
const BATCH_TEXTS = 32;
const TIMEOUT_MS = 60_000;
const RETRIES = 4;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 60_000;
const MAX_REPLY_BYTES = 32 << 20;
/** Waiting does not help when nothing is there. */
const NOBODY_THERE = /^(?:ECONNREFUSED|ENOTFOUND)$/;

interface Setback {
  reason: string;
  retry: boolean;
  waitMs?: number;
}

async function readReply({ body }: Response): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += piece.length) > MAX_REPLY_BYTES) return '';
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}

function vectorsIn(reply: string, count: number): Float32Array[] | Setback {
  let items: { index?: number; embedding: unknown }[] = [];
  try {
    const { data } = JSON.parse(reply) as { data: typeof items };
    items = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
    const vectors = items.map(({ embedding }) => embedding as number[]);
    if (vectors.length === count && vectors.every((each) => each.every(Number.isFinite)))
      return vectors.map((each) => normalise(Float32Array.from(each)));
  } catch {
    // Whatever is wrong with its shape, the reply is reported below.
  }
  return { reason: `did not answer with ${count} vectors in OpenAI's format`, retry: false };
}

function refusal({ status, headers }: Response, reply: string, apiKey = ''): Setback {
  const said = maskSecrets(apiKey ? reply.replaceAll(apiKey, '…') : reply);
  const after = headers.get('retry-after') ?? '';
  return {
    reason: `answered ${status} ${clip(singleLine(said), 200)}`.trim(),
    retry: status === 408 || status === 429 || status >= 500,
    waitMs: Number(after) * 1000 || Date.parse(after) - Date.now() || undefined,
  };
}

async function attempt(
  { url, model, apiKey, dimension, timeoutMs = TIMEOUT_MS }: Endpoint,
  input: readonly string[],
): Promise<Float32Array[] | Setback> {
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...(apiKey ? { authorization: `Bearer ${apiKey}` } : {}),
      },
      body: JSON.stringify({ model, input, dimensions: dimension }),
      // Memory goes to the address that the user gave, and to no other.
      redirect: 'manual',
      signal: AbortSignal.timeout(timeoutMs),
    });
    const reply = await readReply(response);
    return response.ok ? vectorsIn(reply, input.length) : refusal(response, reply, apiKey);
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    const code = systemCodeOf(cause);
    const isLate = (error as Error).name === 'TimeoutError';
    return {
      reason: isLate
        ? `did not answer in ${timeoutMs} ms`
        : `cannot be reached (${code ?? messageOf(cause)})`,
      retry: isLate || (code !== undefined && !NOBODY_THERE.test(code)),
    };
  }
}

async function request(
  endpoint: Endpoint,
  input: readonly string[],
  signal: AbortSignal | undefined,
): Promise<Float32Array[]> {
  for (let retries = 0; ; retries++) {
    const outcome = await attempt(endpoint, input);
    if (Array.isArray(outcome)) return outcome;
    const waitMs = outcome.waitMs ?? (endpoint.firstRetryMs ?? FIRST_RETRY_MS) * 2 ** retries;
    if (!outcome.retry || retries === RETRIES || waitMs > MAX_RETRY_MS) {
      const message = `The embedding endpoint at ${endpoint.url.host} ${outcome.reason}.`;
      throw new ZaxyError('model_unavailable', message, {
        remediation: `Check ${endpoint.settings}.`,
      });
    }
    await sleep(Math.max(0, waitMs), undefined, { signal });
  }
}

/** Any server that speaks OpenAI's `/embeddings`. One POST needs no SDK. */
export function httpEmbedder(endpoint: Endpoint): Embedder {
  return {
    model: endpoint.model ?? endpoint.url.host,
    dimension: endpoint.dimension,
    async embed(texts, signal) {
      const vectors: Float32Array[] = [];
      for (let from = 0; from < texts.length; from += BATCH_TEXTS) {
        signal?.throwIfAborted();
        vectors.push(...(await request(endpoint, texts.slice(from, from + BATCH_TEXTS), signal)));
      }
      return vectors;
    },
  };
}
