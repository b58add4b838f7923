import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ZaxyError } from '@zaxy/eventloom';
import { isLoopback } from '@zaxy/http-guard';
import { assertSafeToServe, type Memory } from '@zaxy/memory';
import type { ServerOptions } from '../service.js';
import { readConfig, type RemoteConfig } from './config.js';
import { Gateway } from './gateway.js';
import { sendJson, startListening } from './http.js';
import { jsonLog, type Log } from './log.js';

export interface RemoteOptions extends ServerOptions {
  host: string;
  port: number;
  /** Default: JSON lines on stderr. */
  log?: Log;
}

export interface RemoteServer {
  /** Without a path, such as `http://127.0.0.1:8080`. */
  origin: string;
  /** Takes no new requests, and resolves once those under way are answered. */
  close(): Promise<void>;
}

/** Docker kills a container ten seconds after it asks it to stop. */
const DRAIN_MS = 8000;
const DRAIN_POLL_MS = 20;
const HTTP_OPTIONS = {
  requestTimeout: 60_000,
  // Longer than a load balancer keeps an idle connection, so that it is never the one surprised.
  keepAliveTimeout: 65_000,
};

async function assertHasToken({ tokens }: Memory, log: Log): Promise<void> {
  try {
    if ((await tokens.list()).some(({ revoked_at: at }) => at === null)) return;
  } catch (error) {
    // The database may come back, and nobody gets in meanwhile.
    log('warning', 'notice', { message: `Tokens cannot be read: ${messageOf(error)}` });
    return;
  }
  throw new ZaxyError('invalid_settings', 'A remote server needs a token for its clients.', {
    remediation: 'Run `zaxy token create --namespace NAME`, or set MCP_REMOTE_AUTH_TOKEN.',
  });
}

function httpServer({ tls }: RemoteConfig): Server {
  try {
    return tls ? createTlsServer({ ...HTTP_OPTIONS, ...tls }) : createServer(HTTP_OPTIONS);
  } catch (error) {
    throw new ZaxyError('invalid_settings', `The TLS files are unusable: ${messageOf(error)}`, {
      remediation:
        'MCP_TLS_CERT_FILE and MCP_TLS_KEY_FILE must name a PEM certificate and its key.',
      cause: error,
    });
  }
}

/** Serves Streamable HTTP at `/mcp`, HTTP+SSE at `/sse`, and `/health`. */
export async function listenRemote(memory: Memory, options: RemoteOptions): Promise<RemoteServer> {
  const { host, port, version, log = jsonLog(memory.settings.get('LOG_LEVEL')) } = options;
  assertSafeToServe(memory.settings);
  const config = readConfig(memory.settings, host);
  if (!config.sharedToken) await assertHasToken(memory, log);
  if (!config.tls && !isLoopback(host)) {
    const message =
      'TLS is off, so tokens and memories travel unencrypted. Set MCP_TLS_CERT_FILE and MCP_TLS_KEY_FILE, or use a proxy that has TLS.';
    log('warning', 'notice', { message });
  }

  const gateway = new Gateway(memory, config, version, log);
  const server = httpServer(config);
  server.on('request', (request, response) => {
    if (server.listening) void gateway.handle(request, response);
    else sendJson(response.setHeader('connection', 'close'), 503, { status: 'stopping' });
  });
  const address = await startListening(server, host, port);
  server.on('error', (error) => log('error', 'notice', { message: error.message }));

  async function close(): Promise<void> {
    server.close();
    const deadline = performance.now() + DRAIN_MS;
    while (gateway.busy > 0 && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
    if (gateway.busy > 0)
      log('warning', 'notice', {
        message: 'Some calls were still running when the server stopped.',
      });
    await gateway.streams.close();
    // A stream's last replies are still on their way out.
    const connections = (): Promise<number> =>
      new Promise((resolve) => server.getConnections((_error, count) => resolve(count)));
    for (let tries = 0; tries < 25 && (await connections()) > 0; tries++) {
      await sleep(DRAIN_POLL_MS);
    }
    server.closeAllConnections();
  }
  return { origin: `${config.tls ? 'https' : 'http'}://${address}`, close };
}
