import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { messageOf, ZaxyError, type ErrorBody, type ErrorCode } from '@zaxy/eventloom';

const STATUS: Partial<Record<ErrorCode, number>> = {
  invalid_request: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  limit_exceeded: 413,
  rate_limited: 429,
  internal_error: 500,
};

export function statusOf({ code }: ErrorBody): number {
  return STATUS[code] ?? 503;
}

/** Resolves to the `host:port` in use, since port 0 asks for any free one. */
export async function startListening(server: Server, host: string, port: number): Promise<string> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new ZaxyError('invalid_settings', `Cannot listen: ${messageOf(error)}`, {
      remediation: 'Choose another --host or --port.',
      cause: error,
    });
  }
  return `${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

export function sendError(
  response: ServerResponse,
  error: ErrorBody,
  status = statusOf(error),
): void {
  if (response.headersSent) response.destroy();
  else {
    if (status === 401) response.setHeader('www-authenticate', 'Bearer realm="zaxy"');
    sendJson(response, status, { error });
  }
}

/** Past the limit the rest is discarded unread, so that the client still gets the refusal. */
export function readBody(request: IncomingMessage, maxMiB: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void => {
      request.off('data', take).resume();
      chunks.length = 0;
      const remediation = 'Send less in one request.';
      reject(
        new ZaxyError('limit_exceeded', `The request is larger than ${maxMiB} MiB.`, {
          remediation,
        }),
      );
    };
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      if ((size += chunk.length) > maxMiB << 20) refuse();
    };
    const cutShort = (): void =>
      reject(
        new ZaxyError('invalid_request', 'The request was cut short.', {
          remediation: 'Send it again.',
        }),
      );
    request.on('data', take).on('error', cutShort);
    request.on('end', () => resolve(Buffer.concat(chunks)));
    if (request.destroyed) cutShort();
    if (Number(request.headers['content-length']) > maxMiB << 20) refuse();
  });
}
