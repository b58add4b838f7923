import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { ZaxyError } from '@zaxy/eventloom';

export interface Sources {
  /** Names that the server answers to, beside `localhost` and any IP address. */
  hosts: readonly string[];
  /** Web pages that may call it. */
  origins: readonly string[];
}

function hostnameOf(host: string): string | undefined {
  return /^(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?$/i
    .exec(host)
    ?.slice(1)
    .join('')
    .toLowerCase();
}

/**
 * Keeps web pages out. A page that rebinds its DNS name to this server still sends that name as
 * the host, which is why a bare address is safe to accept.
 */
export function assertExpectedSource(
  { host = '', origin }: IncomingHttpHeaders,
  { hosts, origins }: Sources,
): void {
  const name = hostnameOf(host);
  const isListed = (each: string): boolean => each === '*' || hostnameOf(each) === name;
  if (!name || !(name === 'localhost' || isIP(name) || hosts.some(isListed))) {
    throw new ZaxyError('forbidden', 'This server does not answer to that Host.', {
      remediation: 'Use its IP address. For `zaxy serve`, list the name in MCP_ALLOWED_HOSTS.',
    });
  }
  if (origin === undefined) return;
  const allowed = [`http://${host}`, `https://${host}`, ...origins];
  if (allowed.some((each) => each.replace(/\/$/, '').toLowerCase() === origin.toLowerCase()))
    return;
  throw new ZaxyError('forbidden', 'Requests from that Origin are refused.', {
    remediation: 'For `zaxy serve`, list the origin in MCP_ALLOWED_ORIGINS.',
  });
}
