import { randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { systemCodeOf } from '../errors.js';
import { sha256 } from '../format/sha256.js';
import { ifPossible } from './if-possible.js';

// A claim's name says which process made it: `<place>.<pid>.<start>.<random>`. A place is wherever
// process ids mean the same, so a host and each of its containers are different places.

/** From Linux's `/proc`. The start time tells a process from a later one with its id. */
function statusOf(pid: string): { isZombie: boolean; start: string } | undefined {
  const stat = ifPossible(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields && { isZombie: fields[0] === 'Z', start: fields[19] ?? '' };
}

let self: { place: string; start: string } | undefined;

function identify(): { place: string; start: string } {
  const place = [
    process.getBuiltinModule('node:os').hostname(),
    ifPossible(() => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1')),
    ifPossible(() => readlinkSync('/proc/self/ns/pid')),
  ];
  // A sandbox may show the `/proc` of the system around it.
  const isOwnProc = ifPossible(() => readlinkSync('/proc/self')) === String(process.pid);
  const start = (isOwnProc && statusOf('self')?.start) || '';
  return { place: sha256(place.join('\n')).slice(0, 16), start };
}

export function newClaimName(): string {
  self ??= identify();
  return [self.place, process.pid, self.start, randomUUID().slice(0, 8)].join('.');
}

/** Whether the process that made a claim still runs. Undefined when this one cannot tell. */
export function isRunning(claimName: string): boolean | undefined {
  self ??= identify();
  const [place, pid = '', start] = claimName.split('.');
  if (place !== self.place || !/^[1-9]\d{0,8}$/.test(pid)) return undefined;
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (systemCodeOf(error) === 'ESRCH') return false;
  }
  const status = start && self.start ? statusOf(pid) : undefined;
  return status && !status.isZombie && status.start === start;
}
