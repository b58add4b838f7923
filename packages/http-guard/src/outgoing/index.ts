// An entry of its own, since undici takes 50 ms to load. Node 20's `fetch` knows no proxy.
import { Agent, EnvHttpProxyAgent, errors, Pool, request, type Dispatcher } from 'undici';
import type { buildConnector } from 'undici';
import { bareHost, isLoopback } from '../host.js';

export { fetch, type Dispatcher, type Response } from 'undici';

export interface Route {
  /** Reads `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
  setting: (name: string) => string | undefined;
  /** The certificates that the destination's is checked against. */
  ca?: string;
  /** Ends every connection, even one that is still being made. */
  signal?: AbortSignal;
}

const eitherCase = ({ setting }: Route, name: string): string =>
  setting(name.toLowerCase()) || setting(name) || '';

/** A bare `host:port` is an HTTP proxy, as for curl. undici's socks5 is curl's socks5h. */
function proxyIn(route: Route, name: string): string {
  const stated = eitherCase(route, name).replace(/^socks5h:/i, 'socks5:');
  const address = !stated || stated.includes('://') ? stated : `http://${stated}`;
  if (!address || (/^(?:https?|socks5?):/i.test(address) && URL.canParse(address))) return address;
  // It may hold a password, and is not quoted.
  throw new Error(`${name} is not an http, https or socks5 address`);
}

/** A proxy would take such a name for itself, not for this machine. */
function isThisMachine({ hostname }: URL): boolean {
  return isLoopback(hostname) || /^(?:0\.0\.0\.0|::|.+\.localhost)$/.test(bareHost(hostname));
}

/** undici reconnects without end to a proxy that hangs up, unless the error is another than its own. */
function tunnelClient(origin: URL, options: object): Dispatcher {
  const pool = new Pool(origin, options);
  const open = pool.connect.bind(pool) as (options: Dispatcher.ConnectOptions) => Promise<unknown>;
  const connect = (tunnel: Dispatcher.ConnectOptions): Promise<unknown> =>
    open(tunnel).catch((error: unknown) => {
      throw error instanceof errors.SocketError ? new Error('the proxy hung up') : error;
    });
  return Object.assign(pool, { connect });
}

/** Connects to `url` through the proxy that the settings name for it, if any. */
export function dispatcherFor(url: URL, route: Route): Dispatcher {
  const { ca, signal } = route;
  const connect = { ca, signal };
  if (isThisMachine(url)) return new Agent({ connect });
  return new EnvHttpProxyAgent({
    httpProxy: proxyIn(route, 'HTTP_PROXY'),
    httpsProxy: proxyIn(route, 'HTTPS_PROXY'),
    noProxy: eitherCase(route, 'NO_PROXY'),
    // Proxies commonly tunnel to port 443 only.
    proxyTunnel: false,
    clientFactory: tunnelClient,
    connect,
    requestTls: connect,
    proxyTls: { signal } as buildConnector.BuildOptions,
  });
}

type RequestOptions = Pick<Dispatcher.RequestOptions, 'method' | 'body'> & {
  headers: Record<string, string | string[] | undefined>;
};

/**
 * One request on a connection of its own, which lasts until the route's signal ends it. Nothing is
 * decompressed, redirected or timed.
 */
export async function requestOnce(
  url: URL,
  { headers, ...options }: RequestOptions,
  route: Route & { signal: AbortSignal },
): Promise<Dispatcher.ResponseData> {
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const isAuthorised = Object.keys(headers).some((name) => /^authorization$/i.test(name));
  const basic = login !== ':' && !isAuthorised && `Basic ${Buffer.from(login).toString('base64')}`;
  return request(url, {
    ...options,
    headers: basic ? { ...headers, authorization: basic } : headers,
    dispatcher: dispatcherFor(url, route),
    signal: route.signal,
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
