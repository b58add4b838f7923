import type { IncomingMessage, ServerResponse } from 'node:http';
import { homedir } from 'node:os';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { invalidRequest, toZaxyError, ZaxyError, type ErrorBody } from '@zaxy/eventloom';
import type { Memory } from '@zaxy/memory';
import { toReply, type Outcome, type Reply } from '../call.js';
import { isModernRequest } from '../era.js';
import { legacyServer } from '../server.js';
import { serviceFor, type Service } from '../service.js';
import { ADMIN_HEADER, authenticate, type Caller } from './authenticate.js';
import { conceal } from './conceal.js';
import type { RemoteConfig } from './config.js';
import { readBody, sendError, sendJson, statusOf } from './http.js';
import type { Log } from './log.js';
import { RateLimiter } from './rate-limit.js';
import { assertExpectedSource } from './source.js';
import { MESSAGES_PATH, Streams } from './streams.js';

const MAX_BODY_MIB = 4;
const MCP_HEADERS = 'mcp-protocol-version, mcp-method, mcp-name';
/** There is no GET on /mcp: a stateless server has nothing to say unasked. */
const METHODS = new Map([
  ['/mcp', 'POST'],
  ['/sse', 'GET'],
  [MESSAGES_PATH, 'POST'],
]);

async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request, MAX_BODY_MIB);
  try {
    return JSON.parse(body.toString());
  } catch {
    // The parser's message quotes the body, which may hold a secret.
    throw invalidRequest('The request body is not JSON.', 'Send a JSON-RPC message.');
  }
}

/** Takes each HTTP request through the guards, to an MCP server limited to what its caller may do. */
export class Gateway {
  readonly streams = new Streams();
  /** Requests and tool calls under way. A call can outlive its request. */
  busy = 0;
  private readonly limiter: RateLimiter | undefined;
  private readonly folders: string[];

  constructor(
    private readonly memory: Memory,
    private readonly config: RemoteConfig,
    private readonly version: string,
    private readonly log: Log,
  ) {
    this.limiter = config.rate && new RateLimiter(config.rate);
    this.folders = [memory.settings.eventloomPath, memory.settings.root, homedir()];
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = (request.url ?? '').replace(/\/?(?:\?.*)?$/, '');
    if (path !== '/sse') {
      this.busy++;
      response.once('close', () => this.busy--);
    }
    try {
      await this.route(path, request, response);
    } catch (thrown) {
      const error = toZaxyError(thrown).toJSON();
      sendError(response, conceal(error, this.folders, statusOf(error) >= 500) as ErrorBody);
      this.log('warning', 'refused', {
        status: response.statusCode,
        route: METHODS.has(path) ? path : undefined,
        address: request.socket.remoteAddress,
        code: error.code,
        message: error.message,
      });
    }
  }

  private async route(
    path: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    // Load balancers ask under any name and without a token, so this says nothing more.
    if (path === '/health') {
      sendJson(response, 200, { status: 'ok' });
      return;
    }
    assertExpectedSource(request.headers, this.config);
    const method = METHODS.get(path);
    if (!method) {
      throw new ZaxyError('not_found', 'There is no such route.', {
        remediation: 'Use /mcp, /sse or /health.',
      });
    }
    if (request.headers.origin) this.allowOrigin(request.headers.origin, response);
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();

    const caller = await this.admit(request, response);
    if (request.method !== method) return void response.writeHead(405, { allow: method }).end();
    if (path === '/sse') return this.openStream(request, response, caller);

    const body = await readJson(request);
    if (Array.isArray(body) && body.length > 1)
      this.spend(caller.account, body.length - 1, response);
    if (path === MESSAGES_PATH) return this.streams.post(request, response, caller, body);

    const service = this.serviceFor(caller);
    if (isModernRequest(request.headers, body)) {
      const { answerModern } = await import('./modern.js');
      return answerModern(service, request, response, body);
    }
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await legacyServer(service).connect(transport);
    await transport.handleRequest(request, response, body);
  }

  private allowOrigin(origin: string, response: ServerResponse): void {
    const own = `${this.config.sessionHeader}, ${ADMIN_HEADER}`;
    response
      .setHeader('access-control-allow-origin', origin)
      .setHeader(
        'access-control-allow-headers',
        `authorization, content-type, ${MCP_HEADERS}, ${own}`,
      )
      .setHeader('access-control-expose-headers', 'retry-after')
      .setHeader('vary', 'origin');
  }

  private async admit(request: IncomingMessage, response: ServerResponse): Promise<Caller> {
    const caller = await authenticate(request.headers, this.config, this.memory.tokens);
    // Failures have an allowance of their own, so they cannot lock out others behind the same proxy.
    this.spend(caller?.account ?? `address ${request.socket.remoteAddress ?? ''}`, 1, response);
    if (caller) return caller;
    throw new ZaxyError('unauthorized', 'The token is missing, wrong or revoked.', {
      remediation: 'Send it in the Authorization header, after "Bearer".',
    });
  }

  private spend(account: string, requests: number, response: ServerResponse): void {
    const wait = this.limiter?.take(account, requests);
    if (!wait) return;
    response.setHeader('retry-after', wait);
    throw new ZaxyError('rate_limited', 'Too many requests.', {
      remediation: `Try again in ${wait} s.`,
    });
  }

  private async openStream(
    request: IncomingMessage,
    response: ServerResponse,
    caller: Caller,
  ): Promise<void> {
    // A client that left while its token was checked will never be heard closing.
    if (request.socket.destroyed) return;
    // When tokens cannot be read the stream stays: each of its messages is checked, and says why.
    const isWelcome = (): Promise<boolean> =>
      authenticate(request.headers, this.config, this.memory.tokens).then(Boolean, () => true);
    const transport = this.streams.add(response, caller, isWelcome);
    await legacyServer(this.serviceFor(caller)).connect(transport);
  }

  private serviceFor(caller: Caller): Service {
    const reply = (call: Promise<Outcome>): Promise<Reply> => this.reply(call, caller);
    return serviceFor({ access: caller.access, reply }, this.memory, this.version);
  }

  private async reply(call: Promise<Outcome>, { tokenId }: Caller): Promise<Reply> {
    const start = performance.now();
    this.busy++;
    const outcome = await call.finally(() => this.busy--);
    const { tool, session, error } = outcome;
    // A caller's mistake is logged by its code alone, since the message may quote arguments.
    const isOurs = error && !/^(?:invalid_request|not_found|unknown_tool)$/.test(error.code);
    this.log(isOurs ? 'warning' : 'info', 'call', {
      tool: error?.code === 'unknown_tool' ? undefined : tool,
      session,
      token_id: tokenId,
      duration_ms: Math.round(performance.now() - start),
      code: error?.code,
      message: isOurs ? error.message : undefined,
    });
    return toReply(outcome, (body) => conceal(body, this.folders, tool === 'memory_capabilities'));
  }
}
