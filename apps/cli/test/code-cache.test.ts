import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { copyCli, user } from './other-user.js';

/** Loaded first, it reports whether V8 took compiled code for the bundle. */
const PROBE = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(...values) {
      super(...values);
      if (this.cachedDataRejected === false) require('node:fs').writeSync(3, 'cached');
    }
  };`;

/** A copy of the built CLI, outside the scratch HOME, which is closed to other users. */
function install(bundle, args) {
  const root = mkdtempSync(join(tmpdir(), 'zaxy-cache-'));
  const [dist, folder, cwd] = ['dist', 'dist/cache', 'project'].map((name) => join(root, name));
  copyCli(root);
  for (const each of [folder, cwd]) mkdirSync(each);
  for (const each of [root, dist, folder, cwd]) chmodSync(each, 0o777);
  writeFileSync(join(root, 'probe.cjs'), PROBE);
  onTestFinished(() => {
    for (const each of [dist, folder]) if (existsSync(each)) chmodSync(each, 0o777);
    rmSync(root, { recursive: true });
  });

  const zaxy = (given) => {
    const { status, signal, output } = spawnSync(
      process.execPath,
      ['--require', join(root, 'probe.cjs'), join(root, 'bin/zaxy.js'), ...given],
      {
        cwd,
        env: { ...process.env, HOME: cwd, NODE_EXTRA_CA_CERTS: '' },
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
        ...user,
      },
    );
    expect(signal ?? status, output?.[2]).toBe(0);
    return { stdout: output[1], stderr: output[2], isCached: output[3] === 'cached' };
  };
  zaxy(['memory', 'append', 'decision.made', '{"decision":"Use tabs"}']);
  return {
    run: () => zaxy(args),
    bundle: join(dist, `${bundle}.bundle.cjs`),
    cache: join(folder, `${bundle}-any-${process.version}`),
  };
}

const edit = (path, change) => writeFileSync(path, change(readFileSync(path)));
const flip = (isFlipped) => (bytes) =>
  bytes.map((byte, at) => (isFlipped(at, bytes.length) ? ~byte : byte));
const flipMany = flip((at) => at > 100 && at % 7 === 0);

describe.each([
  [
    'hook',
    ['hook-event', 'stop', '--json'],
    '"events"',
    ['stringify({events}', 'stringify({e:"ok"}', '"e": "ok"'],
  ],
  ['program', ['--help'], 'Usage: zaxy', ['Git for an', 'Log for an', 'Log for an AI']],
])('the code cache of the %s bundle', (name, args, text, [original, edited, editedText]) => {
  const works = (isCached, output = text) => ({
    stdout: expect.stringContaining(output),
    stderr: '',
    isCached,
  });

  it('is passed over when damaged, and heals', () => {
    const { run, cache } = install(name, args);
    expect([run(), run()]).toEqual([works(false), works(true)]);
    for (const [damage, change] of Object.entries({
      'many flipped bytes': flipMany,
      'a flipped checksum': flip((at) => at === 0),
      'a flipped time': flip((at) => at === 35),
      'a flipped last byte': flip((at, length) => at === length - 1),
      'cut in half': (bytes) => bytes.subarray(0, bytes.length >> 1),
      'cut in its header': (bytes) => bytes.subarray(0, 24),
      empty: () => '',
    })) {
      edit(cache, change);
      expect([run(), run()], damage).toEqual([works(false), works(true)]);
    }
  });

  it('is not used for an edited bundle of the same length', () => {
    const { run, bundle } = install(name, args);
    run();
    expect(edited).toHaveLength(original.length);
    edit(bundle, (bytes) => bytes.toString().replaceAll(original, edited));
    expect([run(), run()]).toEqual([works(false, editedText), works(true, editedText)]);
  });

  it.skipIf(process.platform === 'win32')('is only a shortcut in a read-only folder', () => {
    const { run, cache } = install(name, args);
    const folder = dirname(cache);
    run();
    chmodSync(folder, 0o555);
    expect(run()).toEqual(works(true));

    edit(cache, flipMany);
    const files = readdirSync(folder);
    expect([run(), run()]).toEqual([works(false), works(false)]);
    expect(readdirSync(folder)).toEqual(files);

    chmodSync(folder, 0o777);
    expect([run(), run()]).toEqual([works(false), works(true)]);

    rmSync(folder, { recursive: true });
    chmodSync(dirname(folder), 0o555);
    expect([run(), run()]).toEqual([works(false), works(false)]);
  });
});
