import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { invalidRequest, messageOf, systemCodeOf, toZaxyError } from '@zaxy/eventloom';
import { ZaxyError, type ErrorCode } from '@zaxy/eventloom';
import { bareHost, isLoopback } from '@zaxy/http-guard';
import type { Memory } from '@zaxy/memory';
import { loadAssets, type Content } from './assets.js';
import { checkExposure, checkHost, checkSite, checkToken } from './guard.js';
import { checkClientsWith } from './health/report.js';
import { answer } from './routes/answer.js';

export interface DashboardOptions {
  /** Any other than loopback needs the setting `ZAXY_DASHBOARD_TOKEN`. */
  host: string;
  /** With 0, any free one. */
  port: number;
  /** Further names under which it answers, such as a proxy's. They too need the token. */
  allowedHosts?: readonly string[];
  /** The folder of `@zaxy/cli`. Without it, Health does not check the agents' settings. */
  cliFolder?: string;
}

export interface Dashboard {
  url: string;
  /** Leaves the memory open. */
  close(): void;
}

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cache-control': 'no-store',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

const STATUSES: Partial<Record<ErrorCode, number>> = {
  invalid_request: 400,
  limit_exceeded: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  lock_timeout: 503,
  log_unavailable: 503,
};

/** Room for the longest question, in characters that take nine bytes each in an address. */
const MAX_HEADER_BYTES = 64 * 1024;

const READ_ONLY = new ZaxyError('forbidden', 'The dashboard is read-only.', {
  remediation: 'Change memory with the `zaxy` command or the MCP tools.',
});
const NO_SUCH_PAGE = new ZaxyError('not_found', 'The dashboard has nothing at this address.', {
  remediation: 'Open / in a browser.',
});

const json = (data: unknown): Content => ({ type: 'application/json', body: JSON.stringify(data) });

function send(response: ServerResponse, status: number, { type, body }: Content): void {
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  if (status === 405) response.setHeader('allow', 'GET, HEAD');
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}

async function listen(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const reason = systemCodeOf(cause) === 'EADDRINUSE' ? 'it is in use' : messageOf(cause);
    throw new ZaxyError('invalid_settings', `Cannot listen on ${host}, port ${port}: ${reason}.`, {
      remediation: 'Choose another --port or --host. With --port 0, any free port is taken.',
      cause,
    });
  }
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}/`;
}

/** Serves the page and its API until it is closed. The memory must have been opened `readOnly`. */
export async function startDashboard(
  memory: Memory,
  options: DashboardOptions,
): Promise<Dashboard> {
  if (!memory.readOnly)
    throw invalidRequest('The dashboard needs a read-only memory.', 'Open it with readOnly: true.');
  const host = bareHost(options.host);
  const hosts = [host, ...(options.allowedHosts ?? []).map(bareHost)];
  const token = memory.settings.get('ZAXY_DASHBOARD_TOKEN');
  checkExposure(hosts, token);
  // A briefing has the user's personal rules, which are not for other people to read.
  memory.limitReach(hosts.every(isLoopback) ? 'personal' : 'own');
  const assets = await loadAssets();

  const read = async (request: IncomingMessage): Promise<Content | undefined> => {
    const [path = '', ...query] = (request.url ?? '').split('?');
    if (!path.startsWith('/api/')) return assets.get(path);
    checkSite(request);
    checkToken(request, token);
    const data = await answer(memory, path.slice(5), new URLSearchParams(query.join('?')));
    return data && json(data);
  };

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    try {
      checkHost(request, hosts);
      if (request.method !== 'GET' && request.method !== 'HEAD') throw READ_ONLY;
      const content = await read(request);
      if (!content) throw NO_SUCH_PAGE;
      send(response, 200, content);
    } catch (thrown) {
      const error = toZaxyError(thrown);
      send(response, error === READ_ONLY ? 405 : (STATUSES[error.code] ?? 500), json({ error }));
    }
  };

  if (options.cliFolder) checkClientsWith(memory, options.cliFolder);
  const server = createServer(
    { maxHeaderSize: MAX_HEADER_BYTES },
    (request, response) => void handle(request, response),
  );
  const url = await listen(server, host, options.port);
  return { url, close: () => server.close().closeAllConnections() };
}
