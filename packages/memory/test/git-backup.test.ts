import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { openWorkspace } from './workspace.js';

function repository() {
  const root = scratchDir();
  execFileSync('git', ['init', '-q', root]);
  return root;
}

function replace(path, bytes) {
  rmSync(path);
  writeFileSync(path, bytes);
}

it("restores every session of a subfolder's memory, under its old name", async () => {
  const cwd = join(repository(), 'service');
  mkdirSync(join(cwd, '.eventloom'), { recursive: true });
  const first = await openWorkspace({ cwd, settings: { ZAXY_DOMAIN: 'billing' } });
  await first.decide('Use Redis');
  await (await first.memory.session('other')).append({ type: 'a.b', actor: 'me', payload: {} });
  rmSync(join(cwd, '.eventloom'), { recursive: true });

  const notices = [];
  const second = await openWorkspace({ cwd, onNotice: (message) => notices.push(message) });
  expect(await second.contents('Redis')).toEqual(['Use Redis']);
  expect(await second.memory.sessionIds()).toEqual(['billing-default', 'other']);
  expect(notices).toHaveLength(2);
});

it('follows a copy of the log, and keeps the events that an older copy lacks', async () => {
  const { cwd, session, decide } = await openWorkspace({ cwd: repository() });
  const backupFolder = join(cwd, '.git/zaxy/.eventloom');
  await decide('one');
  const { path } = await session.status();
  const older = readFileSync(path);
  replace(path, older);
  await decide('two');
  expect(statSync(path).nlink).toBe(2);
  expect(readdirSync(backupFolder).filter((name) => name.includes('.jsonl'))).toHaveLength(1);

  replace(path, older);
  await decide('three');
  const kept = readdirSync(backupFolder).find((name) => name.endsWith('.replaced'));
  expect(readFileSync(join(backupFolder, kept), 'utf8')).toContain('"two"');
  const { checks } = await session.doctor();
  expect(checks.find(({ name }) => name === 'git-clean').fix).toContain(kept);

  expect(await session.forget({ matching: 'two' })).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining(kept)],
  });
  rmSync(join(backupFolder, kept));
  expect(await session.forget({ matching: 'three' })).toMatchObject({ complete: true });
  expect(filesHolding(backupFolder, 'three')).toEqual([]);
});

it('keeps no second name for a log in another folder until it is written to', async () => {
  const { cwd, session, decide } = await openWorkspace({ cwd: repository() });
  await decide('one');
  mkdirSync(join(cwd, 'backup'));
  writeFileSync(join(cwd, 'backup/shop.jsonl'), readFileSync((await session.status()).path));
  const settings = { EVENTLOOM_PATH: 'backup', EVENTLOOM_THREAD: 'shop' };
  const backup = await openWorkspace({ cwd, settings });
  expect(await backup.memory.sessionIds()).toEqual(['shop']);
  expect(existsSync(join(cwd, '.git/zaxy/backup'))).toBe(false);
  await backup.decide('two');
  expect(existsSync(join(cwd, '.git/zaxy/backup/shop.jsonl'))).toBe(true);
});
