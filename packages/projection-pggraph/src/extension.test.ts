import { BuiltinStore, toEntity } from '@zaxy/projection';
import { day, describeProjectionStore, draft, edge } from '@zaxy/projection/conformance';
import { scratchDatabase, sql } from '@zaxy/tools/postgres';
import { sharedServer } from '@zaxy/tools/servers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openStore, projected } from '../test/stores.js';
import { GraphExtension } from './extension.js';
import { openDatabase } from './settings.js';

const server = sharedServer('postgres');
const offered = "SELECT FROM pg_available_extensions WHERE name = 'graph'";
const hasPgGraph = server && (await sql(server.url, offered)).length > 0;
if (server && !hasPgGraph) {
  console.warn('SKIPPED: the pgGraph tests. Set ZAXY_TEST_POSTGRES_URL to a server that has it.');
}

const EXTENSION = { PGGRAPH_TRAVERSAL: 'extension' };
const file = (name) => ({ type: 'file', name });
const link = (from, to, onDay = 0, type = 'inference.edge.generated') =>
  draft(type, edge(file(from), 'imports', file(to)), onDay);
const from = (name, at = day(50)) => ({
  at,
  limit: 99,
  depth: 3,
  start: [toEntity(file(name)).id],
});

/** One connection, with no other traversal to fall back on. */
function host(url) {
  const database = openDatabase((name) => ({ PGGRAPH_DSN: url, ZAXY_PG_POOL_MAX: '1' })[name]);
  onTestFinished(() => database.close());
  const extension = new GraphExtension(database);
  return async ({ scope, ledger }, traversal) => {
    const hops = await vi.waitUntil(() => extension.traverse(scope, traversal), 60_000);
    expect(hops).toEqual(await BuiltinStore.over(ledger, scope).traverse(scope, traversal));
    return hops.map(({ relation }) => relation.target.name).join('');
  };
}

describe.skipIf(!hasPgGraph)('the contract through pgGraph', () => {
  let spy;
  beforeAll(() => void (spy = vi.spyOn(GraphExtension.prototype, 'traverse')));
  afterAll(() => {
    const answered = spy.mock.settledResults.filter(({ value }) => value);
    expect(answered.length / spy.mock.calls.length).toBeGreaterThan(0.8);
  });
  describeProjectionStore('pgGraph', async () =>
    openStore(await scratchDatabase(server), EXTENSION),
  );
});

describe.skipIf(!hasPgGraph)("pgGraph's silent errors", () => {
  it('shows every connection each change, a reset included', async () => {
    const url = await scratchDatabase(server);
    const store = openStore(url);
    const session = await projected(store, [link('a', 'b')]);
    const hosts = [host(url), host(url)];
    const seen = () => Promise.all(hosts.map((reach) => reach(session, from('a'))));
    expect(await seen()).toEqual(['b', 'b']);

    await session.record(link('b', 'c'));
    await session.project(store);
    expect(await seen()).toEqual(['bc', 'bc']);

    await session.log.erase({ actor: 'user', targets: [{ seq: 3 }] });
    await session.record();
    await session.project(store);
    expect(await seen()).toEqual(['b', 'b']);
  });

  it('misses no commit of overlapping writers', async () => {
    const url = await scratchDatabase(server);
    const writer = async () => {
      const [store, reach] = [openStore(url), host(url)];
      const session = await projected(store, []);
      for (const [source, target] of ['ab', 'bc', 'cd']) {
        await session.record(link(source, target));
        await session.project(store);
        expect(await reach(session, from('a'))).toContain(target);
      }
    };
    await Promise.all([writer(), writer(), writer()]);
  });

  it('reaches a node by its open path when a shorter one is closed, before 1970 too', async () => {
    const url = await scratchDatabase(server);
    const [then, later] = [-30_000, -29_000];
    const session = await projected(openStore(url), [
      ...['ac', 'ab', 'bc', 'cd'].map(([source, target]) => link(source, target, then)),
      link('a', 'c', later, 'inference.edge.retracted'),
    ]);
    const reach = host(url);
    expect(await reach(session, from('a', day(then) - 1))).toBe('');
    expect(await reach(session, from('a', day(then)))).toBe('bcdc');
    expect(await reach(session, from('a', day(later)))).toBe('bcd');
  });

  it('keeps the graphs of two databases apart', async () => {
    const sides = [];
    for (const target of 'bc') {
      const url = await scratchDatabase(server);
      const session = await projected(openStore(url), [link('a', target)]);
      await host(url)(session, from('a'));
      sides.push({ url, session, target });
    }
    for (const { url, session, target } of sides) {
      expect(await host(url)(session, from('a'))).toBe(target);
    }
  });
});

it.runIf(server && !hasPgGraph)('says so when pgGraph is asked for and absent', async () => {
  const store = openStore(await scratchDatabase(server), EXTENSION);
  const { scope } = await projected(store, [link('a', 'b')]);
  await expect(store.traverse(scope, from('a'))).rejects.toThrow('has no pgGraph');
});
