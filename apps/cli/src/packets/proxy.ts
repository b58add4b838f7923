import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { PassThrough, pipeline } from 'node:stream';
import { messageOf, systemCodeOf, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import { isCrossSite } from '@zaxy/http-guard';
import { requestOnce, type Dispatcher } from '@zaxy/http-guard/outgoing';
import { assertExpectedSource, sendError, startListening } from '@zaxy/mcp-server/remote';
import type { Packet } from '@zaxy/memory';
import { Tap } from './tap.js';

export interface ProxyOptions {
  upstream: URL;
  /** Sent in place of the client's own key. */
  apiKey: string | undefined;
  /** Reads the settings of a proxy on the way to the upstream. */
  setting: (name: string) => string | undefined;
  host: string;
  port: number;
  /** Must not reject. */
  record: (packet: Packet) => Promise<void>;
}

/** These describe one connection, so a proxy does not pass them on. */
const HOP_HEADER =
  /^(?:connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|host|expect)$/;
const CREDENTIAL_NAME = /authorization|key|token|secret|cookie/i;
const DRAIN_MS = 5000;

/** A web page must not spend the user's key or write to their memory. */
function refuseWebPages(headers: IncomingHttpHeaders): void {
  assertExpectedSource(headers, { hosts: [], origins: [] });
  if (!isCrossSite(headers)) return;
  throw new ZaxyError('forbidden', 'The proxy does not accept requests from web pages.', {
    remediation: 'Call it from a program on this machine.',
  });
}

function forwardable(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADER.test(name)));
}

/** Only the path and query come from the client, so no request can choose another server. */
function targetOf(upstream: URL, requestUrl = '/'): URL {
  const asked = new URL(`http://proxy/${requestUrl.replace(/^(?:https?:\/\/[^/]*)?\//, '')}`);
  const base = upstream.pathname.replace(/\/$/, '');
  const target = new URL(upstream);
  // Clients are given the proxy's address with or without /v1.
  target.pathname =
    base + (/\/v\d/.test(base) ? asked.pathname.replace(/^\/v1(?=\/)/, '') : asked.pathname);
  target.search = [upstream.search, asked.search]
    .map((each) => each.slice(1))
    .filter(Boolean)
    .join('&');
  return target;
}

function credentialsOf(target: URL, ...headers: IncomingHttpHeaders[]): string[] {
  return [...headers.flatMap((each) => Object.entries(each)), ...target.searchParams]
    .filter(([name]) => CREDENTIAL_NAME.test(name))
    .map(([, value]) => String(value).replace(/^(?:bearer|basic) +/i, ''));
}

/** Resolves with what passed, once the client has its whole reply or either side has gone. */
async function relay(
  { upstream, apiKey, setting }: ProxyOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Packet> {
  const start = performance.now();
  const target = targetOf(upstream, request.url);
  const headers = forwardable(request.headers);
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  const taps: { request: Tap; reply?: Tap } = {
    request: new Tap(request, headers['content-encoding']),
  };
  const ending = new AbortController();
  let failure: string | undefined;
  const fail = (what: string, error: unknown): string | undefined => {
    const code = systemCodeOf(error);
    const cause = code?.startsWith('UND_') === false ? code : messageOf(error);
    if (!ending.signal.aborted) failure = `${upstream.origin} ${what}: ${cause}`;
    return failure;
  };

  const passOn = ({ statusCode, headers, body }: Dispatcher.ResponseData): void => {
    body.once('error', (error) => fail('broke off its reply', error));
    taps.reply = new Tap(body, headers['content-encoding']);
    response.writeHead(statusCode, forwardable(headers)).flushHeaders();
    // On a failure both ends are cut, which the client sees and the packet records.
    pipeline(body, response, () => undefined);
  };
  const refuse = (error: unknown): void => {
    const message = fail('did not answer', error);
    const remediation = 'Check --upstream-base-url.';
    if (message) sendError(response, { code: 'backend_unavailable', message, remediation }, 502);
  };
  const hasBody = request.headers['content-length'] ?? request.headers['transfer-encoding'];
  // A failure destroys the body that is sent, and the client still needs its connection.
  const body = hasBody ? request.pipe(new PassThrough()) : undefined;
  response.once('close', () => ending.abort());
  // A kept connection may be closing just as it is reused, and a paid call is never sent twice.
  requestOnce(
    target,
    { method: request.method ?? 'GET', headers, body },
    { setting, signal: ending.signal },
  )
    .then(passOn)
    .catch(refuse);
  await once(ending.signal, 'abort');
  request.unpipe().resume();

  const [sent, received] = [taps.request.read(), taps.reply?.read()];
  return {
    path: target.pathname,
    status: response.headersSent ? response.statusCode : 0,
    durationMs: Math.round(performance.now() - start),
    request: sent.text,
    response: received?.text ?? '',
    incomplete: !sent.isWhole || !received?.isWhole,
    failure,
    abandoned: !failure && !response.writableFinished,
    credentials: credentialsOf(target, request.headers, headers),
  };
}

export async function startProxy(
  options: ProxyOptions,
): Promise<{ origin: string; close: () => Promise<void> }> {
  const calls = new Set<Promise<void>>();
  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      refuseWebPages(request.headers);
      const packet = await relay(options, request, response);
      if (request.method === 'POST') await options.record(packet);
    } catch (error) {
      sendError(response, toZaxyError(error));
    }
  };
  const server = createServer((request, response) => {
    const call = handle(request, response).finally(() => calls.delete(call));
    calls.add(call);
  });
  const address = await startListening(server, options.host, options.port);

  async function close(): Promise<void> {
    server.close();
    const timer = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    while (calls.size > 0) await Promise.all(calls);
    clearTimeout(timer);
  }
  return { origin: `http://${address}`, close };
}
