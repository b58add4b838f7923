import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { inspect } from 'node:util';
import { day, draft, TestSession } from '@zaxy/projection/conformance';
import { codeBlocks, GRAPH_ANSWERS, GRAPH_STORY } from '@zaxy/tools/examples';
import { freePort, sharedServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { contextFor, storeFor } from '../test/server.js';
import { Connection } from './connection.js';
import { readSettings } from './settings.js';
import { storeOn } from './store.js';

const server = sharedServer('neo4j');
let session;

function closing(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

const open = (changes) => closing(storeFor(server, changes));
const connect = (deadlines) => closing(new Connection(readSettings(contextFor(server)), deadlines));
const failureOf = (store) => store.cursor(session.scope).catch((error) => error);
const decisions = (count) =>
  Array.from({ length: count }, (_, n) => draft('decision.made', { decision: `d${n % 9}` }, n));

beforeEach(async () => (session = await TestSession.create()));
afterEach(() => session.remove());

describe.skipIf(!server)('the store', () => {
  beforeEach(() => open().setUp());

  it('leaves one graph when separate pools catch up at once', async () => {
    await session.record(...decisions(60));
    const stores = [open(), open(), open()];
    await Promise.all(stores.map((store, at) => session.project(store, 7 + at)));
    expect(await stores[0].status(session.scope)).toMatchObject(session.ledger.counts());
  });

  it('finishes a reset that was cut short', async () => {
    await session.record(...decisions(20));
    await session.project(open());
    const connection = connect();
    let writes = 0;
    const dying = storeOn({
      write: (work) =>
        ++writes > 2 ? Promise.reject(new Error('killed')) : connection.write(work),
    });
    await expect(dying.reset(session.scope)).rejects.toThrow('killed');
    expect(await open().status(session.scope)).toMatchObject({ events: 21, facts: 0 });

    await session.project(open());
    expect(await open().status(session.scope)).toMatchObject(session.ledger.counts());
  });

  it('reads no term as Lucene syntax', async () => {
    await session.record(...decisions(1));
    await session.project(open());
    const terms = ['src/auth', 'AND', '*', 'd*', '"', '\\', '', '\u3000', '(', 'scope:x'];
    const search = (more) =>
      open().searchKeyword(session.scope, { at: day(1), limit: 5, terms: [...terms, ...more] });
    expect(await search([])).toEqual([]);
    expect(await search(['d0'])).toHaveLength(1);
  });

  it('answers the example queries in the docs', async () => {
    await session.record(...GRAPH_STORY);
    await session.project(open());
    const { read } = connect();
    // The server is shared, and all test sessions have one name.
    const ours = (query) => query.replace("session: 'shop-default'", `id: '${session.scope.id}'`);
    const answers = await Promise.all(
      codeBlocks('neo4j.md', 'cypher')
        .map(ours)
        .map((query) => read(query)),
    );
    expect(answers).toMatchObject(GRAPH_ANSWERS);
  });
});

describe.skipIf(!server)('a failure', () => {
  it('says that the password is wrong, without showing it', async () => {
    const error = await failureOf(open({ NEO4J_PASSWORD: 'not-the-password' }));
    expect(error.remediation).toContain('NEO4J_PASSWORD');
    expect(inspect(error, { depth: null })).not.toContain('not-the-password');
  });

  it('says that the database is unknown', async () => {
    const error = await failureOf(open({ NEO4J_DATABASE: 'absent' }));
    expect(error.remediation).toContain('NEO4J_DATABASE');
  });

  it.each(['bolt', 'neo4j'])('says that nothing listens at a %s address', async (scheme) => {
    const error = await failureOf(open({ NEO4J_URI: `${scheme}://127.0.0.1:${await freePort()}` }));
    expect(error.code).toBe('backend_unavailable');
    expect(error.remediation).toContain('Start Neo4j');
  });

  it('ends a call that gets no answer, and the next one works', async () => {
    const connection = connect({ connectMs: 30_000, readMs: 30_000, writeMs: 200 });
    await expect(connection.write(() => new Promise(() => undefined))).rejects.toThrow('no answer');
    expect(await connection.read('RETURN 1 AS one')).toEqual([{ one: 1 }]);
  });
});

describe.skipIf(!server?.caFile)('TLS with a private CA', () => {
  const secure = () => server.uri.replace(':', '+s:');

  it('connects when the CA is given, with either scheme', async () => {
    for (const uri of [server.uri, secure()]) {
      expect(await failureOf(open({ NEO4J_URI: uri, NEO4J_CA_CERT: server.caFile }))).toBeNull();
    }
  });

  it('refuses a certificate from another CA, unless told to trust all', async () => {
    const otherCa = join(scratchDir(), 'other.pem');
    writeFileSync(otherCa, rootCertificates[0]);
    for (const settings of [{ NEO4J_CA_CERT: otherCa }, { NEO4J_URI: secure() }]) {
      expect((await failureOf(open(settings))).remediation).toContain('NEO4J_CA_CERT');
    }
    expect(await failureOf(open({ NEO4J_URI: secure(), NEO4J_TRUST_ALL: 'true' }))).toBeNull();
  });
});
