import { BuiltinStore, digest, toEntity } from '@zaxy/projection';
import { day, draft, edge } from '@zaxy/projection/conformance';
import { scratchDatabase, sql, unreliableRelay } from '@zaxy/tools/postgres';
import { sharedServer } from '@zaxy/tools/servers';
import { queryTerms } from '@zaxy/text';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openStore, projected } from '../test/stores.js';

const server = sharedServer('postgres');
const NOW = { at: day(100), limit: 10 };
const decide = (decision, more) => draft('decision.made', { decision, ...more });
const names = (found) => found.map(({ fact }) => fact.entity.name);
const keyword = async (store, { scope }, query) =>
  names(await store.searchKeyword(scope, { ...NOW, terms: queryTerms(query) }));

function random(seed) {
  return (bound) => (seed = (seed * 48271) % 2147483647) % bound;
}

function unitVector(below, dimension) {
  const vector = Float32Array.from({ length: dimension }, () => below(2001) - 1000);
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

describe.skipIf(!server)('the store on PostgreSQL', () => {
  it('is set up, and caught up, by many hosts at once', async () => {
    const url = await scratchDatabase(server);
    const session = await projected(openStore(await scratchDatabase(server)), []);
    await session.record(...Array.from({ length: 60 }, (_, n) => decide(`d${n % 9}`)));
    const hosts = Array.from({ length: 5 }, () => openStore(url));
    await Promise.all(hosts.map((store) => store.setUp()));
    await Promise.all(hosts.map((store, n) => session.project(store, 3 + n)));
    expect(await hosts[0].status(session.scope)).toMatchObject({ events: 61, facts: 60 });
  });

  it('applies a batch once when its commit loses the reply', async () => {
    const relay = await unreliableRelay(await scratchDatabase(server));
    const store = openStore(relay.url);
    const session = await projected(store, [decide('a')]);
    await session.record(decide('b'));
    await Promise.all([relay.cutNextCommit('reply'), session.project(store)]);
    expect(await store.status(session.scope)).toMatchObject({ events: 3, facts: 2 });
  });

  it('counts a broken link', async () => {
    const url = await scratchDatabase(server);
    const store = openStore(url);
    const { scope } = await projected(store, [decide('a'), decide('b')]);
    await sql(url, 'DELETE FROM zaxy_events WHERE seq = 2');
    expect(await store.status(scope)).toMatchObject({ missingLinks: 1 });
  });

  it('ranks and walks as the built-in store does', async () => {
    const below = random(7);
    const word = () => `w${below(1 + below(40))}`;
    const node = () => ({ type: ['file', 'task', 'hub'][below(3)], name: `n${below(15)}` });
    const store = openStore(await scratchDatabase(server));
    const { scope, ledger } = await projected(
      store,
      Array.from({ length: 300 }, (_, n) =>
        n % 2
          ? draft('decision.made', { decision: `${word()} ${word()} ${word()}` }, below(20))
          : draft('inference.edge.generated', edge(node(), `r${below(3)}`, node()), below(20)),
      ),
    );
    const builtin = BuiltinStore.over(ledger, scope);
    for (let round = 0; round < 60; round++) {
      const query = {
        at: day(below(22)),
        limit: 1 + below(60),
        terms: [word(), word(), word()],
        start: [toEntity(node()).id, toEntity(node()).id],
        depth: 1 + below(5),
        relationTypes: below(2) ? ['r0', 'r1'] : undefined,
        excludeTypes: below(2) ? ['hub'] : [],
      };
      expect(await store.traverse(scope, query)).toEqual(await builtin.traverse(scope, query));
      const scores = async (each) =>
        (await each.searchKeyword(scope, query)).map(({ score }) => score);
      expect(await scores(store)).toEqual(
        (await scores(builtin)).map((score) => expect.closeTo(score, 6)),
      );
    }
  });

  it('forgives a misspelt word, but only within the scope', async () => {
    const store = openStore(await scratchDatabase(server));
    const ours = await projected(store, ['deploy on kubernetes', 'ticket 48213'].map(decide));
    await projected(store, [decide('terraform kuberntes')]);
    expect(await keyword(store, ours, 'kuberntes')).toEqual(['deploy on kubernetes']);
    expect(await keyword(store, ours, 'terraforms 48214 weather')).toEqual([]);
  });

  it('stores a fact with more terms than a tsvector holds', async () => {
    const below = random(3);
    const text = Array.from({ length: 200_000 }, () => String.fromCodePoint(0x4e00 + below(9000)));
    const store = openStore(await scratchDatabase(server));
    const session = await projected(store, [decide('big', { summary: text.join('') })]);
    expect(await keyword(store, session, text.slice(0, 2).join(''))).toEqual(['big']);
  });

  it("prefers the words that the server's Chinese parser finds", async () => {
    const url = await scratchDatabase(server);
    // Not pg_jieba, which no registry packages: this parser finds words only between spaces.
    await sql(url, 'CREATE TEXT SEARCH CONFIGURATION jiebaqry (COPY = simple)');
    const store = openStore(url);
    const session = await projected(store, [decide('用户 身份'), decide('使用户外')]);
    expect(await keyword(store, session, '用户')).toEqual(['用户 身份', '使用户外']);
  });

  it('serves a user who may not add pgvector, and says what is missing', async () => {
    const user = `zaxy_test_${process.pid}_${Date.now()}`;
    await sql(server.url, `CREATE USER ${user} PASSWORD 'plain'`);
    onTestFinished(() => sql(server.url, `DROP USER ${user}`));
    const url = new URL(await scratchDatabase(server, `OWNER ${user}`));
    const store = openStore(Object.assign(url, { username: user, password: 'plain' }).href);
    const session = await projected(store, [decide('验证用户身份')]);
    expect(await keyword(store, session, '用户')).toEqual(['验证用户身份']);
    const search = { ...NOW, model: 'm', vector: Float32Array.of(1, 0) };
    await expect(store.searchVector(session.scope, search)).rejects.toThrow('has no pgvector');
    await store.reset(session.scope);

    const asAdmin = Object.assign(new URL(server.url), { pathname: url.pathname }).href;
    await sql(asAdmin, 'CREATE SCHEMA closed; CREATE EXTENSION vector SCHEMA closed');
    await expect(openStore(url.href).searchVector(session.scope, search)).rejects.toMatchObject({
      remediation: expect.stringContaining('USAGE on the schema closed'),
    });
  });
});

describe.skipIf(!server)('vectors', () => {
  it('uses HNSW on a large scope, and fills the limit under a narrow filter', async () => {
    const url = await scratchDatabase(server);
    await sql(url, 'CREATE SCHEMA extensions; CREATE EXTENSION vector SCHEMA extensions');
    const store = openStore(url);
    const ending = (n) => (n % 400 ? { valid_to: '2025-01-05' } : {});
    const { scope, ledger } = await projected(
      store,
      Array.from({ length: 2400 }, (_, n) => decide(`v${n}`, ending(n))),
    );
    const below = random(11);
    const vectors = Array.from({ length: 2400 }, (_, n) => ({
      seq: n + 2,
      vector: unitVector(below, 8),
    }));
    const builtin = BuiltinStore.over(ledger, scope);
    for (const each of [store, builtin]) {
      await each.applyVectors(scope, { model: 'm', throughSeq: 2401, vectors });
    }
    for (const at of [day(1), day(100)]) {
      const search = { at, limit: 6, model: 'm', vector: unitVector(below, 8) };
      const found = names(await store.searchVector(scope, search));
      expect(found).toHaveLength(6);
      expect(found).toEqual(names(await builtin.searchVector(scope, search)));
    }

    await store.close();
    const scans = 'SELECT FROM pg_stat_user_indexes WHERE indexrelname = $1 AND idx_scan > 0';
    const wasScanned = async () => (await sql(url, scans, [`zaxy_vectors_${digest('m')}`]))[0];
    await vi.waitUntil(wasScanned, 30_000);
  });

  it.each([3072, 4096])('takes %i dimensions', async (dimension) => {
    const store = openStore(await scratchDatabase(server));
    const { scope } = await projected(store, [decide('a')]);
    const vector = unitVector(random(5), dimension);
    await store.applyVectors(scope, { model: 'm', throughSeq: 2, vectors: [{ seq: 2, vector }] });
    expect(names(await store.searchVector(scope, { ...NOW, model: 'm', vector }))).toEqual(['a']);
  });

  it.each([
    ['extensions', 'public,extensions', 'zaxy_words_trigrams'],
    ['"Add-ons"', 'public', 'zaxy_words_trigrams_qualified'],
  ])('finds the extensions in %s with the search path %s', async (schema, path, index) => {
    const url = await scratchDatabase(server);
    await sql(
      url,
      `CREATE SCHEMA ${schema}; CREATE EXTENSION vector SCHEMA ${schema};
       CREATE EXTENSION pg_trgm SCHEMA ${schema}`,
    );
    const store = openStore(`${url}?options=-csearch_path%3D${path}`);
    const session = await projected(store, [decide('kubernetes')]);
    const vector = unitVector(random(5), 3072);
    await store.applyVectors(session.scope, {
      model: 'm',
      throughSeq: 2,
      vectors: [{ seq: 2, vector }],
    });
    expect(await store.searchVector(session.scope, { ...NOW, model: 'm', vector })).toHaveLength(1);
    expect(await keyword(store, session, 'kuberntes')).toEqual(['kubernetes']);
    const indexes = "SELECT indexname FROM pg_indexes WHERE indexname LIKE '%trigrams%'";
    expect(await sql(url, indexes)).toEqual([{ indexname: index }]);
  });

  it('keeps no vector that arrives after its fact has gone', async () => {
    const url = await scratchDatabase(server);
    const store = openStore(url);
    const { scope } = await projected(store, [decide('a')]);
    await store.reset(scope);
    const vectors = [{ seq: 2, vector: Float32Array.of(1, 0) }];
    await store.applyVectors(scope, { model: 'm', throughSeq: 2, vectors });
    expect(await sql(url, 'TABLE zaxy_vectors')).toEqual([]);
    expect((await store.status(scope)).vectors).toEqual([{ model: 'm', throughSeq: 0 }]);
  });
});
