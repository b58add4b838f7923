import type { Response } from '@zaxy/http-guard/outgoing';

/** Why a request brought no vectors. */
export interface Setback {
  reason: string;
  /** Whether the same request may succeed in a moment. */
  retry: boolean;
  /** How long the server asks for. */
  waitMs?: number;
  /** Whether other or fewer texts may succeed. Only trying tells: Gemini answers 400 to a bad key. */
  mayBeInput?: boolean;
  isQuotaSpent?: boolean;
  isUnreachable?: boolean;
}

/** Servers and their gateways refuse a text with nearly any status, but not with these. */
const NOT_FOR_INPUT = [401, 408, 429, 503];
/** llama.cpp and Ollama answer these with 500, and OpenAI a request above a minute's tokens with 429. */
const LASTING_FAULT = /too (?:large|long|big)|context (?:length|size)|\bNaN\b/i;
/** OpenAI's code, and the names of Gemini's daily quotas. */
const SPENT_QUOTA = /insufficient_quota|PerDay/;
/** Gemini says this of a minute's quota too, but then says how long to wait. */
const QUOTA_WORDS = /exceeded your current quota/i;

function waitOf({ headers }: Response, reply: string): number | undefined {
  const after = headers.get('retry-after') ?? '';
  const [, seconds = ''] = /"retryDelay":\s*"([\d.]+)s"/.exec(reply) ?? [];
  return [
    parseFloat(headers.get('retry-after-ms') ?? ''),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
    parseFloat(seconds) * 1000,
  ].find((ms) => ms >= 0);
}

export function setbackOf(response: Response, reply: string, reason: string): Setback {
  const { status } = response;
  const waitMs = waitOf(response, reply);
  const saysSpent = SPENT_QUOTA.test(reply) || (QUOTA_WORDS.test(reply) && waitMs === undefined);
  if (status === 402 || (status === 429 && saysSpent))
    return { reason, retry: false, isQuotaSpent: true };
  if ((status === 429 || status === 500) && LASTING_FAULT.test(reply))
    return { reason, retry: false, mayBeInput: true };
  return {
    reason,
    retry: status === 408 || status === 429 || status >= 500,
    waitMs,
    mayBeInput: status >= 400 && !NOT_FOR_INPUT.includes(status),
  };
}
