import { expect, it } from 'vitest';
import { isExpectedHost, isLoopback } from './host.js';

it.each(['127.0.0.1', '127.8.9.10', 'LocalHost', '::1', '[::1]', '0:0:0:0:0:0:0:1'])(
  '%j is loopback',
  (host) => expect(isLoopback(host)).toBe(true),
);

it.each(['', '0', '0.0.0.0', '::', '192.0.2.7', '127.0.0.256', '127.0.0.1.example', '/run/socket'])(
  '%j is not loopback',
  (host) => expect(isLoopback(host)).toBe(false),
);

it.each([
  ['localhost', { listed: [] }, true],
  ['[::1]:8765', { listed: [] }, true],
  ['localhost.example', { listed: [] }, false],
  ['192.0.2.7', { listed: [] }, false],
  ['192.0.2.7:80', { listed: [], anyAddress: true }, true],
  ['other.example', { listed: [], anyAddress: true }, false],
  ['other.example', { listed: [], anyName: true }, true],
  ['other.example', { listed: ['*', 'memory.example'] }, false],
  ['Memory.example.:8443', { listed: ['memory.EXAMPLE:443'] }, true],
  ['[2001:db8::7]:80', { listed: ['2001:DB8::7'] }, true],
])('judges the Host %j, given %j, as %s', (host, expected, verdict) => {
  expect(isExpectedHost({ host }, expected)).toBe(verdict);
});

it.each([undefined, '', 'localhost:1@other.example', 'localhost/', 'a b', '::1'])(
  'never expects the Host %j',
  (host) => {
    expect(isExpectedHost({ host }, { listed: ['', 'a b'], anyAddress: true, anyName: true })).toBe(
      false,
    );
  },
);
