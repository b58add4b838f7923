import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { cliJson, connectMcp, runCli, spawnCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, onTestFinished, test } from 'vitest';

async function startDashboard(flags, options) {
  const child = spawnCli(['dashboard', '--port', '0', '--json', ...flags], options);
  onTestFinished(() => child.kill());
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
  return { child, url, get: async (path) => (await fetch(`${url}api/${path}`)).json() };
}

test('serves its own page for another workspace, creates nothing, and stops cleanly', async () => {
  const workspace = scratchDir();
  const flags = ['--workspace', workspace, '--domain', 'shop'];
  const { child, url, get } = await startDashboard(flags, { cwd: scratchDir() });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(`${url}main.js`)).text()).toContain('Nothing remembered yet');
  expect(await get('overview')).toMatchObject({
    workspace,
    session: { session_id: 'shop-default' },
  });
  expect((await get('backend')).available).toBe(true);
  expect((await get('checkout?query=carts')).evidence).toEqual([]);
  child.kill('SIGINT');
  // Windows has no signals: it ends the process outright.
  const ending = process.platform === 'win32' ? [null, 'SIGINT'] : [0, null];
  expect(await once(child, 'exit')).toEqual(ending);
  expect(readdirSync(workspace)).toEqual([]);
});

test.each([
  [['--host', '0.0.0.0', '--port', '0'], 1, /ZAXY_DASHBOARD_TOKEN/],
  [['--port', '65536'], 2, /to 65535/],
  [['--workspace', 'absent'], 2, /no such folder/],
])('refuses %j', async (flags, code, message) => {
  const result = await runCli(['dashboard', ...flags], { cwd: scratchDir() });
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(message) });
});

test('shares the embedded store with an agent', async () => {
  const options = { cwd: scratchDir(), env: { PROJECTION_BACKEND: 'embedded' } };
  const payload = JSON.stringify({ decision: 'Store carts in PostgreSQL', files: ['cart.ts'] });
  await cliJson(['memory', 'append', 'decision.made', payload], options);
  const { get } = await startDashboard([], options);
  const agent = await connectMcp(options);
  onTestFinished(() => agent.close());

  // On a busy machine, a first use of the store may miss its deadline.
  const soon = (read) => expect.poll(read, { timeout: 20_000 });
  const drawnFrom = async () => (await get('neighbourhood?citation=e1')).drawn_from;
  const degraded = async () =>
    (await agent.call('memory_checkout', { query: 'carts' })).diagnostics.degraded_lanes;
  for (let turn = 0; turn < 2; turn++) {
    await soon(drawnFrom).toBe('backend');
    await soon(degraded).toEqual([]);
  }
  const { nodes } = await get('neighbourhood?citation=e1');
  expect(nodes.map((node) => node.entity_type).sort()).toEqual(['actor', 'decision', 'file']);
});
