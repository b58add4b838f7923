/* eslint-disable @typescript-eslint/no-deprecated -- Some clients speak only the older transport. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { ZaxyError } from '@zaxy/eventloom';
import type { Caller } from './authenticate.js';

export const MESSAGES_PATH = '/messages';

const MAX_STREAMS_PER_ACCOUNT = 256;
/** Below the idle timeout of common proxies. */
const HEARTBEAT_MS = 15_000;
const MAX_UNREAD_BYTES = 32 << 20;

interface Stream {
  transport: SSEServerTransport;
  response: ServerResponse;
  caller: Caller;
}

/** The open connections of the HTTP+SSE transport. Each belongs to the caller that opened it. */
export class Streams {
  private readonly open = new Map<string, Stream>();

  /** `isWelcome` is asked at each heartbeat, so that a revoked token's stream ends. */
  add(
    response: ServerResponse,
    caller: Caller,
    isWelcome: () => Promise<boolean>,
  ): SSEServerTransport {
    const own = [...this.open.values()].filter((each) => each.caller.account === caller.account);
    if (own.length >= MAX_STREAMS_PER_ACCOUNT) {
      response.setHeader('retry-after', HEARTBEAT_MS / 1000);
      throw new ZaxyError('rate_limited', `This token has ${own.length} streams open.`, {
        remediation: 'Close some, or use Streamable HTTP at /mcp.',
      });
    }
    const transport = new SSEServerTransport(`${MESSAGES_PATH}/`, response);
    const heartbeat = setInterval(() => {
      if (!response.writableEnded) response.write(':\n\n');
      void isWelcome().then((welcome) => (welcome ? undefined : transport.close()));
    }, HEARTBEAT_MS);
    this.open.set(transport.sessionId, { transport, response, caller });
    response.once('close', () => {
      clearInterval(heartbeat);
      this.open.delete(transport.sessionId);
    });
    return transport;
  }

  async post(
    request: IncomingMessage,
    response: ServerResponse,
    caller: Caller,
    body: unknown,
  ): Promise<void> {
    const id = new URLSearchParams(request.url?.split('?')[1]).get('sessionId') ?? '';
    const stream = this.open.get(id);
    if (stream && stream.response.writableLength > MAX_UNREAD_BYTES) stream.response.destroy();
    if (
      stream?.caller.tokenId !== caller.tokenId ||
      stream.caller.pinned !== caller.pinned ||
      stream.response.destroyed
    ) {
      throw new ZaxyError(
        'not_found',
        'No open stream with that id matches this token and session header.',
        {
          remediation: 'Connect to /sse again, and send the same headers with every message.',
        },
      );
    }
    await stream.transport.handlePostMessage(request, response, body);
  }

  async close(): Promise<void> {
    await Promise.all([...this.open.values()].map(({ transport }) => transport.close()));
  }
}
