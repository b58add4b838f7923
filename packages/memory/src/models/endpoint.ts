import { maskSecrets, messageOf, systemCodeOf } from '@zaxy/eventloom';
import type { Dispatcher, Response } from '@zaxy/http-guard/outgoing';
import { normalise } from '@zaxy/retrieval/vectors';
import { clip, singleLine } from '@zaxy/text';
import { setbackOf, type Setback } from './setback.js';

export interface Endpoint {
  url: URL;
  /** A server with a single model needs none. */
  model: string | undefined;
  apiKey: string | undefined;
  /** Asks the model to shorten its vectors. */
  dimension?: number;
  /** The settings to look at when it fails. */
  settings: string;
  /** Reads the proxy's settings. */
  setting?: (name: string) => string | undefined;
  timeoutMs?: number;
  firstRetryMs?: number;
}

export type Post = (input: readonly string[]) => Promise<Float32Array[] | Setback>;

const TIMEOUT_MS = 60_000;
const MAX_REPLY_BYTES = 32 << 20;
/** Waiting does not help when nothing is there, or when a proxy has said no. */
const NOBODY_THERE = /^(?:ECONNREFUSED|ENOTFOUND|UND_ERR_(?:ABORTED|INVALID_ARG))$/;

async function readReply({ body }: Response): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of (body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += piece.length) > MAX_REPLY_BYTES) return '';
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}

function vectorsIn(reply: string, count: number): Float32Array[] | undefined {
  try {
    const { data } = JSON.parse(reply) as { data: { index?: number; embedding: number[] }[] };
    const vectors = data
      .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
      .map(({ embedding }) => embedding);
    const isSound = (vector: number[]): boolean =>
      vector.length > 0 && vector.every(Number.isFinite);
    if (vectors.length === count && vectors.every(isSound))
      return vectors.map((each) => normalise(Float32Array.from(each)));
  } catch {
    // Whatever is wrong with its shape, the caller reports it.
  }
  return undefined;
}

function unreachable(error: unknown, timeoutMs: number): Setback {
  if ((error as Error).name === 'TimeoutError')
    return { reason: `did not answer in ${timeoutMs} ms`, retry: true };
  let cause = error;
  while (cause instanceof Error && cause.cause) cause = cause.cause;
  const code = systemCodeOf(cause);
  return {
    reason: `cannot be reached (${code?.startsWith('UND_') === false ? code : messageOf(cause)})`,
    retry: code !== undefined && !NOBODY_THERE.test(code),
    isUnreachable: true,
  };
}

/** Makes single requests to any server that speaks OpenAI's `/embeddings`. One POST needs no SDK. */
export function postTo(endpoint: Endpoint): Post {
  const { url, model, apiKey, dimension, timeoutMs = TIMEOUT_MS } = endpoint;
  const { setting = () => undefined } = endpoint;
  const quoted = (reply: string): string =>
    clip(singleLine(maskSecrets(apiKey ? reply.replaceAll(apiKey, '…') : reply)), 200);
  let dispatcher: Dispatcher | undefined;

  return async (input) => {
    const { dispatcherFor, fetch } = await import('@zaxy/http-guard/outgoing');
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
        dispatcher: (dispatcher ??= dispatcherFor(url, { setting })),
        signal: AbortSignal.timeout(timeoutMs),
      });
      const reply = await readReply(response);
      if (!response.ok)
        return setbackOf(response, reply, `answered ${response.status} ${quoted(reply)}`.trim());
      // Some servers write NaN as null, and some embed only the first text of a batch.
      const reason = `did not answer with ${input.length} vectors in OpenAI's format`;
      return vectorsIn(reply, input.length) ?? { reason, retry: false, mayBeInput: true };
    } catch (error) {
      return unreachable(error, timeoutMs);
    }
  };
}
