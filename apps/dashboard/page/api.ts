import { useEffect, useRef, useState } from 'preact/hooks';
import type { Answers } from '../src/index.js';
import { visible } from './format.js';
import { currentRoute, toQuery, type Route } from './route.js';

type Values = Record<string, string | number | undefined>;

export class Failure extends Error {
  constructor(
    message: string,
    readonly remediation: string,
    readonly code = 'unreachable',
  ) {
    super(message);
  }

  get advice(): string {
    return `${this.message} ${this.remediation}`;
  }

  /** Whether the dashboard's server, or the log's, is away and may come back. */
  get isOutage(): boolean {
    return this.code === 'unreachable' || this.code === 'log_unavailable';
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('The server does not answer.', 'Start it again with `zaxy dashboard`.');
}

export function keepToken(token: string): void {
  // A header cannot carry anything else, and the server accepts no such token.
  sessionStorage.setItem('token', token.replace(/[^!-~]/g, ''));
}

/** Every string passes through `visible` here, so that no view can forget to. */
export async function get<Name extends keyof Answers>(
  name: Name,
  values: Values,
  signal?: AbortSignal,
): Promise<Answers[Name]> {
  const token = sessionStorage.getItem('token');
  const query = toQuery({ session_id: currentRoute().session, ...values });
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const response = await fetch(`api/${name}?${query}`, { headers, signal });
  const body: unknown = JSON.parse(await response.text(), (_, value: unknown) =>
    typeof value === 'string' ? visible(value) : value,
  );
  if (response.ok) return body as Answers[Name];
  const { message, remediation, code } = (body as { error: Failure }).error;
  throw new Failure(message, remediation, code);
}

/** For a view whose answers come from the backend. */
export interface StoreViewProps {
  route: Route;
  revision: string;
  onAnswer: () => void;
}

export interface Loaded<T> {
  data?: T;
  error?: Failure;
  /** Whether `data` still answers an earlier request. */
  pending: boolean;
}

/**
 * Asks at once for a new `key`, and after the request under way for a new `revision`. The last
 * answer is shown meanwhile. Null asks nothing.
 */
export function useApi<Name extends keyof Answers>(
  name: Name,
  values: Values | null,
  revision?: unknown,
  key = JSON.stringify(values),
): Loaded<Answers[Name]> {
  const [state, setState] = useState<{ key?: string; data?: Answers[Name]; error?: Failure }>({});
  const [busy, setBusy] = useState(false);
  const asked = useRef<{ key: string; revision: unknown; request: AbortController } | null>(null);
  useEffect(() => {
    const last = asked.current;
    // A refresh waits its turn, or an answer slower than the changes would never arrive.
    if (last?.key === key && (busy || last.revision === revision)) return;
    last?.request.abort();
    const request = new AbortController();
    asked.current = { key, revision, request };
    if (!values) return;
    const settle = (outcome: typeof state): void => {
      if (request.signal.aborted) return;
      // With a server away, the page keeps what it showed.
      const isAway = outcome.error?.isOutage;
      setState((old) => (isAway && old.key === key ? { ...old, ...outcome } : { key, ...outcome }));
      setBusy(false);
    };
    setBusy(true);
    get(name, values, request.signal).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error: toFailure(error) }),
    );
  }, [key, revision, busy]);
  return values ? { ...state, pending: state.key !== key } : { pending: false };
}

/** A count that goes up at each interval, while the page is in sight. */
export function useTick(milliseconds: number): number {
  const [tick, setTick] = useState(0);
  useEffect(() => {
    const advance = (): void => setTick((count) => (document.hidden ? count : count + 1));
    const timer = setInterval(advance, milliseconds);
    document.addEventListener('visibilitychange', advance);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', advance);
    };
  }, []);
  return tick;
}
