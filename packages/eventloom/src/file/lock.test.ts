import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { FALSE_LOCKS, scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, vi } from 'vitest';
import { FileLog, lockFile, tryLockFile, verifyLog } from '../index.js';
import { newClaimName } from './claimant.js';
import { CLAIMS_FOLDER } from './claims.js';

const built = JSON.stringify(new URL('../../dist/index.js', import.meta.url).href);
const note = (text) => ({ type: 'note.taken', actor: 'a', payload: { text } });

function run(script, directory, flags) {
  const source = `const { FileLog, lockFile } = await import(${built});
    const log = new FileLog(process.argv[1], 's'); ${script}`;
  return spawn(process.execPath, [...flags, '--input-type=module', '-e', source, directory]);
}

async function linesOf(child) {
  const lines = [];
  for await (const line of createInterface(child.stdout)) lines.push(line);
  return lines;
}

/** A log in a folder where claims are in force, with someone else's claim on it. */
async function claimedBy(name) {
  const log = new FileLog(scratchDir(), 's');
  await log.append([note('first')]);
  const seat = join(log.location, '..', CLAIMS_FOLDER, 's.jsonl.held');
  fs.mkdirSync(seat, { recursive: true });
  fs.writeFileSync(join(seat, name), '');
  return { log, claim: join(seat, name) };
}

describe.skipIf(process.platform === 'win32')('where flock grants every lock', () => {
  it.each([
    ['in containers', [FALSE_LOCKS, FALSE_LOCKS, FALSE_LOCKS]],
    ['on a host and in its container', [[], FALSE_LOCKS]],
  ])('writers %s lose nothing', async (_where, writers) => {
    const directory = scratchDir();
    const script = `for (let n = 0; n < 150; n++)
      console.log((await log.append([{ type: 't', actor: 'a', payload: { n } }]))[0].hash);`;
    const acknowledged = await Promise.all(
      writers.map((flags) => linesOf(run(script, directory, flags))),
    );

    const log = new FileLog(directory, 's');
    const stored = [];
    for await (const { hash } of log.read()) stored.push(hash);
    expect(stored.toSorted()).toEqual(acknowledged.flat().sort());
    expect(await verifyLog(log)).toMatchObject({ ok: true, total_events: 150 * writers.length });
    expect(fs.readdirSync(join(directory, CLAIMS_FOLDER), { recursive: true }).sort()).toEqual([
      'drafts',
      'in-force',
    ]);
  });

  it('keeps others out until the holder is killed, and no longer', async () => {
    const directory = scratchDir();
    const script = `await lockFile(log.location); console.log('held'); setTimeout(() => {}, 60000);`;
    const holder = run(script, directory, FALSE_LOCKS);
    await once(holder.stdout, 'data');
    const path = join(directory, 's.jsonl');
    expect(tryLockFile(path)).toBeUndefined();
    expect(tryLockFile(path, 'shared')).toBeUndefined();

    holder.kill('SIGKILL');
    await once(holder, 'close');
    const lock = tryLockFile(path);
    expect(lock).toBeDefined();
    lock.release();
  });

  it("waits for another container's claim until it is no longer renewed", async () => {
    const { log, claim } = await claimedBy('elsewhere.7.100.abcd');
    expect(tryLockFile(log.location)).toBeUndefined();
    const lapsed = new Date(Date.now() - 11_000);
    fs.utimesSync(claim, lapsed, lapsed);
    expect((await log.append([note('second')]))[0].seq).toBe(2);
  });

  it('renews its own claim', async () => {
    const { log, claim } = await claimedBy('gone');
    fs.rmSync(claim);
    const lock = await lockFile(log.location);
    const own = join(claim, '..', fs.readdirSync(join(claim, '..'))[0]);
    fs.utimesSync(own, 0, 0);
    await vi.waitFor(() => expect(fs.statSync(own).mtimeMs).toBeGreaterThan(0), 30_000);
    lock.release();
  });

  it.skipIf(process.platform !== 'linux')(
    'knows a process from a later one with its id',
    async () => {
      const alive = await claimedBy(newClaimName());
      fs.utimesSync(alive.claim, 0, 0);
      expect(tryLockFile(alive.log.location)).toBeUndefined();

      const [place, pid] = newClaimName().split('.');
      const { log } = await claimedBy(`${place}.${pid}.1.abcd`);
      expect((await log.append([note('second')]))[0].seq).toBe(2);
    },
  );

  it('writes nothing once its claim has lapsed', async () => {
    const { log, claim } = await claimedBy('gone');
    fs.rmSync(claim);
    // The clock is read under the lock, just before the write.
    const clock = () => (fs.rmSync(join(claim, '..'), { recursive: true }), Date.now());
    const suspended = new FileLog(join(log.location, '..'), 's', { clock });
    await expect(suspended.append([note('late')])).rejects.toMatchObject({ code: 'write_failed' });
    expect((await log.head()).seq).toBe(1);
  });
});

describe('where flock works', () => {
  it('makes no claim', async () => {
    const directory = scratchDir();
    await new FileLog(directory, 's').append([note('a')]);
    expect(fs.readdirSync(directory)).toEqual(['s.jsonl']);
  });

  it('does not acknowledge a write to a file that a sync tool has just replaced', async () => {
    const directory = scratchDir();
    const path = join(directory, 's.jsonl');
    const clock = () => {
      fs.copyFileSync(path, `${path}.new`);
      fs.renameSync(`${path}.new`, path);
      return Date.now();
    };
    const log = new FileLog(directory, 's', { clock });
    await expect(log.append([note('a')])).rejects.toMatchObject({ code: 'write_failed' });
  });
});
