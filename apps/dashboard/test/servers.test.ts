import { scratchDatabase, sql } from '@zaxy/tools/postgres';
import { ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { decide, hurry } from './project.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';

const [postgres, neo4j] = chromiumPath
  ? await Promise.all([ownServer('postgres'), ownServer('neo4j')])
  : [];
afterAll(() => Promise.all([postgres?.close(), neo4j?.close()]));

const [OLD, NEW] = ['Use Redis for the cache', 'Use Valkey for the cache'];

async function visitShop(env, route) {
  const workspace = scratchDir();
  const session = await openMemory(workspace, { env }).session();
  await session.append(decide(OLD));
  await session.reproject();
  const visited = await visit(workspace, route, { env });
  await hurry(visited.page);
  return { ...visited, session };
}

describe.skipIf(!postgres)('with the log in PostgreSQL', () => {
  test('the page outlives an outage, and then notices an edited row', async () => {
    const url = await scratchDatabase(postgres);
    const { page, session, texts, shows } = await visitShop(
      { EVENTLOOM_URL: url },
      'view=timeline',
    );
    await shows('.states', 'Chain verified');
    await shows('.row', OLD);
    await postgres.stop();
    try {
      await texts('.states .badge').toEqual(['Chain not verified', 'Log unreachable']);
      await shows('.row', OLD);
      expect(await page.content()).not.toContain(new URL(url).password);
    } finally {
      await postgres.restart();
    }
    await session.append(decide(NEW));
    await shows('.row', NEW);
    await shows('.states', 'Chain verified');
    await texts('.notice').toEqual([]);
    await sql(url, "UPDATE zaxy_log SET line = replace(line, 'Redis', 'Mongo') WHERE seq = 1");
    await shows('.states', 'Chain broken at event 1');
  });
});

// Neo4j is frozen, since its restart would take a quarter of a minute.
describe.each([
  [
    'pggraph',
    postgres,
    'stop',
    'restart',
    async () => ({ PGGRAPH_DSN: await scratchDatabase(postgres) }),
  ],
  [
    'neo4j',
    neo4j,
    'freeze',
    'thaw',
    () => ({ NEO4J_URI: neo4j.uri, NEO4J_PASSWORD: neo4j.password }),
  ],
])('with the backend %s', (name, server, fail, recover, settings) => {
  test.skipIf(!server)('the page answers from the log in an outage, and recovers', async () => {
    const env = { PROJECTION_BACKEND: name, ...(await settings()) };
    const { page, session, texts, shows } = await visitShop(env, 'view=health&ask=cache');
    const open = (view) => page.locator('.bar nav a', { hasText: view }).click();
    await shows('.states', `${name} · up to date`);
    await server[fail]();
    try {
      await session.append(decide(NEW, { supersedes: OLD }));
      await shows('.states', `${name} · unreachable`);
      await shows('.findings li:has(.bad)', `Graph store${name}:`);
      await open('playground');
      await texts('.ranking .clamp').toEqual([expect.stringContaining(NEW)]);
      await shows('.legend', 'impaired');
      await open('graph');
      await shows('.notice', 'from the log');
    } finally {
      await server[recover]();
    }
    await open('playground');
    await shows('.states', `${name} · up to date`);
    await open('health');
    await shows('.passed', `${name} has 2 facts`);
  });
});
