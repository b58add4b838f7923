import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HookRun } from '@zaxy/agents';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { openWorkspace } from './workspace.js';

/** A project that was used with these settings, after `git clean`. */
async function cleaned(text, { file = '.env.local', write = true } = {}) {
  const cwd = scratchDir();
  execFileSync('git', ['init', '-q', cwd]);
  writeFileSync(join(cwd, file), text);
  const { decide } = await openWorkspace({ cwd });
  if (write) await decide('Use Redis');
  execFileSync('git', ['clean', '-fdxq'], { cwd });
  return cwd;
}

it.each(['.env.local', '.env'])('begins no file log when %s had named a database', async (file) => {
  // Nothing is read or written, so nothing connects.
  const url = 'EVENTLOOM_URL=postgres://me:swordfish@database.invalid/zaxy';
  const cwd = await cleaned(url, { file, write: false });
  await expect(openWorkspace({ cwd })).rejects.toThrow('It set EVENTLOOM_URL.');
  await expect(new HookRun({ cwd }).trigger('heartbeat', {})).rejects.toThrow('EVENTLOOM_URL');
  expect(readdirSync(cwd)).toEqual(['.git']);
  expect(filesHolding(cwd, 'swordfish')).toEqual([]);

  writeFileSync(join(cwd, '.env.local'), '');
  expect((await (await openWorkspace({ cwd })).decide('Go on here')).seq).toBe(1);
  expect(existsSync(join(cwd, '.git/zaxy/.eventloom/settings.json'))).toBe(false);
});

it.each([
  ['EVENTLOOM_PATH', 'memory'],
  ['EVENTLOOM_THREAD', 'billing'],
])('names a lost %s, and goes on in the same log once it is set', async (name, value) => {
  const cwd = await cleaned(`${name}=${value}`);
  await expect(openWorkspace({ cwd })).rejects.toThrow(`It set ${name}=${value}.`);
  const { contents } = await openWorkspace({ cwd, settings: { [name]: value } });
  expect(await contents('Redis')).toEqual(['Use Redis']);
});

it('only warns of a setting that leaves the log where it is', async () => {
  const cwd = await cleaned(
    'ZAXY_DOMAIN=Shop\nEVENTLOOM_PATH=.eventloom\nEVENTLOOM_THREAD=shop-default\nZAXY_IGNORED_PATHS=hr/',
  );
  for (let run = 0; run < 2; run++) {
    const notices = [];
    const { contents } = await openWorkspace({ cwd, onNotice: (text) => notices.push(text) });
    expect(await contents('Redis')).toEqual(['Use Redis']);
    expect(notices[0]).toContain('It set ZAXY_IGNORED_PATHS=hr/.');
  }
});
