import { createServer, request as httpRequest } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { pipeline } from 'node:stream';
import { messageOf, systemCodeOf, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import { isCrossSite } from '@zaxy/http-guard';
import { assertExpectedSource, sendError, startListening } from '@zaxy/mcp-server/remote';
import type { Packet } from '@zaxy/memory';
import { Tap } from './tap.js';

export interface ProxyOptions {
  upstream: URL;
  /** Sent in place of the client's own key. */
  apiKey: string | undefined;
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
  { upstream, apiKey }: ProxyOptions,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Packet> {
  const start = performance.now();
  const target = targetOf(upstream, request.url);
  const headers = forwardable(request.headers);
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  const send = target.protocol === 'https:' ? httpsRequest : httpRequest;
  // A kept connection may be closing just as it is reused, and a paid call is never sent twice.
  const outgoing = send(target, { method: request.method, headers, agent: false });
  const taps: { request: Tap; reply?: Tap } = { request: new Tap(request) };

  outgoing.on('response', (reply) => {
    taps.reply = new Tap(reply);
    response.writeHead(reply.statusCode ?? 502, forwardable(reply.headers)).flushHeaders();
    // On a failure both ends are cut, which the client sees and the packet records.
    pipeline(reply, response, () => undefined);
  });
  outgoing.on('error', (error) => {
    request.resume();
    if (taps.reply) return;
    const message = `${upstream.origin} did not answer: ${systemCodeOf(error) ?? messageOf(error)}`;
    const remediation = 'Check --upstream-base-url.';
    sendError(response, { code: 'backend_unavailable', message, remediation }, 502);
  });
  request.pipe(outgoing);
  await new Promise((resolve) => response.once('close', resolve));
  outgoing.destroy();

  const [sent, received] = [taps.request.read(), taps.reply?.read()];
  return {
    path: target.pathname,
    status: response.headersSent ? response.statusCode : 0,
    durationMs: Math.round(performance.now() - start),
    request: sent.text,
    response: received?.text ?? '',
    incomplete: !sent.isWhole || !received?.isWhole,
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
