import { readdirSync, rmSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { removeSegmentsExcept } from './manifest.js';

vi.mock('node:fs');

it.each([
  ['win32', 'EPERM', true],
  ['win32', 'EBUSY', false],
  ['linux', 'EPERM', false],
])('on %s, meets %s from an old segment', (platform, code, goesOn) => {
  const stub = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  onTestFinished(() => stub.mockRestore());
  readdirSync.mockReturnValue(['1.seg', '2.seg']);
  rmSync.mockReset().mockImplementationOnce(() => {
    throw Object.assign(new Error(code), { code });
  });
  if (goesOn) removeSegmentsExcept('index', []);
  else expect(() => removeSegmentsExcept('index', [])).toThrow(code);
  expect(rmSync).toHaveBeenCalledTimes(goesOn ? 2 : 1);
});
