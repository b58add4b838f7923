import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { Settings } from '@zaxy/workspace';
import { expect, it } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

/** Each session holds one decision, which names it. */
async function projectWith(...sessions) {
  const cwd = scratchDir('shop');
  for (const session of sessions)
    await new FileLog(join(cwd, '.eventloom'), session).append([
      { type: 'decision.made', actor: 'user', payload: { decision: `Cache in ${session}` } },
    ]);
  return cwd;
}

const settingsFinding = async (session) =>
  (await session.doctor()).checks.find(({ name }) => name === 'settings');

it("uses the Python tool's session where the project has none of its own", async () => {
  const { session } = await openWorkspace({ cwd: await projectWith('default', 'other') });
  expect(session.id).toBe('default');
  expect(await session.query('cache')).toMatchObject({
    items: [{ content: 'Cache in default' }],
    warnings: [],
  });
});

it('keeps to the own session where both exist, and warns until one is chosen', async () => {
  const cwd = await projectWith('default', 'shop-default');
  const { session } = await openWorkspace({ cwd });
  const mention = expect.stringContaining('"default"');
  expect(await session.query('cache')).toMatchObject({
    items: [{ content: 'Cache in shop-default' }],
    warnings: [mention],
  });
  expect(await settingsFinding(session)).toMatchObject({ status: 'warning', message: mention });

  const chosen = await openWorkspace({ cwd, settings: { EVENTLOOM_THREAD: 'shop-default' } });
  expect((await chosen.session.query('cache')).warnings).toEqual([]);
  expect(await settingsFinding(chosen.session)).toMatchObject({ status: 'ok', message: mention });
  expect((await chosen.session.usage()).warnings.at(-1).code).toBe('unused_session');

  const remote = await openWorkspace({ cwd, remote: true });
  expect((await remote.session.query('cache')).warnings).toEqual([]);
});

it.each([{ ZAXY_DOMAIN: 'shop' }, { EVENTLOOM_URL: 'postgres://localhost/zaxy' }])(
  'leaves the session that %o leads to',
  async (env) => {
    const settings = new Settings({ cwd: await projectWith('default'), env });
    expect(settings.defaultSession()).toMatch(/^shop.*-default$/);
  },
);

it("goes on with it after `git clean` has removed init's settings", async () => {
  const cwd = await projectWith('default');
  execFileSync('git', ['init', '-q'], { cwd });
  writeFileSync(join(cwd, '.env.local'), 'ZAXY_DOMAIN=shop\nEVENTLOOM_THREAD=default\n');
  await (await openWorkspace({ cwd })).decide('Cache nothing');
  execFileSync('git', ['clean', '-qfdx'], { cwd });
  expect(await (await openWorkspace({ cwd })).contents('cache')).toHaveLength(2);
});
