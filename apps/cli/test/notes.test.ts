import { cliJson, connectMcp, runCli } from '@zaxy/tools/cli';
import { scratchDatabase, sql } from '@zaxy/tools/postgres';
import { ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';

const server = await ownServer('postgres');
afterAll(() => server?.close());

/** A workspace of its own, as on another machine. */
function host(settings) {
  const options = { cwd: scratchDir(), env: { PROJECTION_BACKEND: 'builtin', ...settings } };
  return {
    run: (args, input) => runCli(args, { ...options, input }),
    json: (...args) => cliJson(args, options),
    async serve() {
      const mcp = await connectMcp(options);
      onTestFinished(mcp.close);
      return mcp;
    },
  };
}

it('keeps notes by namespace, for the CLI and MCP alike', async () => {
  const { run, json, serve } = host({ ZAXY_NAMESPACE: 'team' });
  const body = 'Deploy on Tuesdays.\n\n  Never on Fridays.';
  await run(['memory', 'add', 'deploy', '--title', 'Releases'], `\ufeff${body}\n`);
  const { call } = await serve();
  await call('memory_add', { key: 'deploy', body: 'Any day', namespace: 'ci', metadata: { a: 1 } });

  expect(await call('memory_get', { key: 'deploy' })).toMatchObject({ body, title: 'Releases' });
  expect((await call('memory_search', { query: 'Friday' })).results).toHaveLength(1);
  expect((await call('memory_search', { query: 'Friday', namespace: 'ci' })).results).toEqual([]);
  expect((await run(['memory', 'get', 'deploy', '--namespace', 'ci'])).stdout).toBe('Any day\n');
  expect((await run(['memory', 'search', 'Friday', '--full'])).stdout).toContain('  Never on');

  expect(await json('memory', 'rm', 'deploy')).toMatchObject({ status: 'removed' });
  expect(await call('memory_list')).toMatchObject({ total: 0, notes: [] });
  expect(await run(['memory', 'get', 'deploy'])).toMatchObject({ code: 1, stdout: '' });
  expect((await json('memory', 'namespaces')).namespaces).toEqual([
    { namespace: 'ci', notes: 1 },
    { namespace: 'team', notes: 0 },
  ]);
});

it('says what to set when asked to embed without a model', async () => {
  const { code, stderr } = await host().run(['embed']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('EMBEDDING_PROVIDER')]);
});

describe.skipIf(!server)('hosts that share PostgreSQL', () => {
  it("search the server's vectors, and never another model's", async () => {
    const url = await scratchDatabase(server);
    const shared = { EVENTLOOM_URL: url, PGGRAPH_DSN: url, PROJECTION_BACKEND: 'pggraph' };
    const hostWith = (dimension) =>
      host({
        ...shared,
        ZAXY_NAMESPACE: 'team',
        EMBEDDING_PROVIDER: 'hash',
        EMBEDDING_DIMENSION: dimension,
      });
    const writer = await hostWith('256').serve();
    // More notes than a search would embed for itself.
    for (let at = 0; at < 70; at++)
      await writer.call('memory_add', {
        key: `k${at}`,
        body: at ? `Remark ${at}` : 'Rotate the keys',
      });
    await vi.waitFor(async () => {
      expect(await sql(url, 'SELECT count(*)::int FROM zaxy_vectors')).toEqual([{ count: 70 }]);
    }, 60_000);

    const search = async ({ json }) => {
      const { results, warnings } = await json('memory', 'search', 'rotate', '-n', '1');
      return { lanes: results[0].lanes, warnings };
    };
    const [alike, other] = [hostWith('256'), hostWith('64')];
    // On a busy machine, a search may give up on the store.
    await vi.waitFor(async () => {
      expect(await search(alike)).toEqual({
        lanes: ['keyword', 'vector', 'verbatim'],
        warnings: [expect.stringContaining('70 passages have no vector yet')],
      });
      expect(await search(other)).toEqual({
        lanes: ['keyword', 'verbatim'],
        warnings: [expect.anything(), expect.stringContaining('another model, hash (256)')],
      });
    }, 60_000);
  });
});
