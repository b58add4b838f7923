import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { sha256, ZaxyError } from '@zaxy/eventloom';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const MIN_TOKEN_LENGTH = 16;

function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family ? LOOPBACK.check(host, family === 6 ? 'ipv6' : 'ipv4') : host === 'localhost';
}

/** A name or an address, without brackets, as it is compared. */
export function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
}

/** Any name but loopback means that others can ask, by a proxy if not directly. */
export function checkExposure(hosts: readonly string[], token: string | undefined): void {
  const remediation = `Set ZAXY_DASHBOARD_TOKEN to ${MIN_TOKEN_LENGTH} or more ASCII characters without spaces, such as the output of \`openssl rand -hex 24\`.`;
  const exposed = hosts.find((host) => !isLoopback(host));
  if (token === undefined && exposed !== undefined) {
    const message = `The host ${JSON.stringify(exposed)} is not loopback, so the dashboard needs a token.`;
    throw new ZaxyError('invalid_settings', message, { remediation });
  }
  if (token !== undefined && (token.length < MIN_TOKEN_LENGTH || /[^!-~]/.test(token)))
    throw new ZaxyError('invalid_settings', 'The token cannot be used.', { remediation });
}

/** Another site can point its own name at this machine. The port may differ, as in a tunnel. */
export function checkHost({ headers, socket }: IncomingMessage, hosts: readonly string[]): void {
  const [, stated] = /^(\[[^\]]+\]|[^:]+)(?::\d+)?$/.exec(headers.host ?? '') ?? [];
  const name = bareHost(stated ?? '');
  const ownAddress = socket.localAddress?.replace(/^::ffff:/, '');
  if (name && (isLoopback(name) || name === ownAddress || hosts.includes(name))) return;
  throw new ZaxyError('forbidden', 'The dashboard does not answer under this host name.', {
    remediation: 'Use the address that `zaxy dashboard` printed, or add --allow-host.',
  });
}

/** Another site could not read an answer, but could time it. */
export function checkSite({ headers }: IncomingMessage): void {
  const site = headers['sec-fetch-site'] ?? 'none';
  const origin = headers.origin?.replace(/^https?:\/\//, '') ?? headers.host;
  if (origin === headers.host && (site === 'none' || site === 'same-origin')) return;
  throw new ZaxyError('forbidden', 'The dashboard does not answer other sites.', {
    remediation: 'Open the dashboard itself.',
  });
}

export function checkToken({ headers }: IncomingMessage, token: string | undefined): void {
  if (token === undefined) return;
  const [, given = ''] = /^Bearer (.*)$/i.exec(headers.authorization ?? '') ?? [];
  if (timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return;
  throw new ZaxyError('unauthorized', 'This dashboard needs its token.', {
    remediation: 'Give the value of ZAXY_DASHBOARD_TOKEN.',
  });
}
