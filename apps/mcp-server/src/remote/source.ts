import type { IncomingHttpHeaders } from 'node:http';
import { ZaxyError } from '@zaxy/eventloom';
import { isExpectedHost, isExpectedOrigin } from '@zaxy/http-guard';

export interface Sources {
  /** Names that the server answers to, beside `localhost` and any IP address. */
  hosts: readonly string[];
  /** Web pages that may call it. */
  origins: readonly string[];
}

/** Keeps web pages out. A page cannot rebind a bare address, so any is safe to accept. */
export function assertExpectedSource(
  headers: IncomingHttpHeaders,
  { hosts, origins }: Sources,
): void {
  if (!isExpectedHost(headers, { listed: hosts, anyAddress: true, anyName: hosts.includes('*') })) {
    throw new ZaxyError('forbidden', 'This server does not accept that Host header.', {
      remediation: 'Use its IP address. For `zaxy serve`, list the name in MCP_ALLOWED_HOSTS.',
    });
  }
  if (isExpectedOrigin(headers, origins)) return;
  throw new ZaxyError('forbidden', 'Requests from that Origin are refused.', {
    remediation: 'For `zaxy serve`, list the origin in MCP_ALLOWED_ORIGINS.',
  });
}
