import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';
import koffi from 'koffi';

const [AF_INET, SOCK_DGRAM, SIOCSIFFLAGS, IFF_UP] = [2, 2, 0x8914, 1];

/** A new network namespace has its loopback down, and many machines have no `ip` to raise it. */
export function raiseLoopback() {
  assert.deepEqual(networkInterfaces(), {}, 'A trial must run in a new network namespace.');
  const libc = koffi.load('libc.so.6');
  const socket = libc.func('int socket(int, int, int)')(AF_INET, SOCK_DGRAM, 0);
  const request = Buffer.alloc(40);
  request.write('lo');
  request.writeUInt16LE(IFF_UP, 16);
  libc.func('int ioctl(int, unsigned long, void *)')(socket, SIOCSIFFLAGS, request);
  assert.deepEqual(Object.keys(networkInterfaces()), ['lo']);
}
