import type { IncomingHttpHeaders } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** What a server answers to, beside loopback. */
export interface ExpectedHosts {
  /** Names or addresses. Ports are ignored, since a tunnel or a proxy changes them. */
  listed: readonly string[];
  anyAddress?: boolean;
  anyName?: boolean;
}

/** A name or an address in lower case, without brackets. */
export function bareHost(host: string): string {
  return host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
}

/** Whether only this machine can reach a name or an address. */
export function isLoopback(host: string): boolean {
  const bare = bareHost(host);
  const family = isIP(bare);
  return family ? LOOPBACK.check(bare, family === 6 ? 'ipv6' : 'ipv4') : bare === 'localhost';
}

/** Without its port, brackets or final dot. Undefined when it is malformed. */
function hostnameOf(host: string): string | undefined {
  const [, address, name] =
    /^(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d+)?$/.exec(host.toLowerCase()) ?? [];
  return address ?? name;
}

/** A web page that points its own DNS name at this server still sends that name as the `Host`. */
export function isExpectedHost(
  { host = '' }: IncomingHttpHeaders,
  { listed, anyAddress = false, anyName = false }: ExpectedHosts,
): boolean {
  const name = hostnameOf(host);
  if (name === undefined) return false;
  if (isLoopback(name) || (isIP(name) ? anyAddress : anyName)) return true;
  return listed.some((each) => hostnameOf(isIPv6(each) ? `[${each}]` : each) === name);
}
