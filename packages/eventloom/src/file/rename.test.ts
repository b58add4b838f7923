import { renameSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { renameOver } from './rename.js';

vi.mock('node:fs');

it.each([
  ['win32', 'EPERM', 2, true, 3],
  ['win32', 'EBUSY', Infinity, false, 50],
  ['win32', 'ENOENT', 1, false, 1],
  ['linux', 'EPERM', 1, false, 1],
])('on %s, meets %s %d times', (platform, code, failures, succeeds, attempts) => {
  const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => stub.mockRestore());
  let calls = 0;
  renameSync.mockImplementation(() => {
    if (++calls <= failures) throw Object.assign(new Error(code), { code });
  });
  if (succeeds) renameOver('draft', 'path');
  else expect(() => renameOver('draft', 'path')).toThrow(code);
  expect(calls).toBe(attempts);
});
