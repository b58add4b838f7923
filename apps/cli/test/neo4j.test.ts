import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { cliJson, connectMcp, runCli } from '@zaxy/tools/cli';
import { ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import neo4j from 'neo4j-driver';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';

const server = await ownServer('neo4j');
afterAll(() => server?.close());

const SESSION = 'shop-default';
const PATIENTLY = { timeout: 100_000, interval: 500 };

function workspace() {
  const env = {
    EVENTLOOM_THREAD: SESSION,
    PROJECTION_BACKEND: 'neo4j',
    NEO4J_URI: server.uri,
    NEO4J_PASSWORD: server.password,
    NEO4J_CA_CERT: server.caFile,
  };
  return { cwd: scratchDir(), env };
}

describe.skipIf(!server)('the store in Neo4j', { timeout: 300_000 }, () => {
  it('is set up and filled by two processes at once', async () => {
    const options = workspace();
    const decisions = Array.from({ length: 2500 }, (_, n) => ({
      type: n % 10 ? 'hook.heartbeat' : 'decision.made',
      actor: 'agent',
      payload: { decision: `option ${n % 70}` },
    }));
    await new FileLog(join(options.cwd, '.eventloom'), SESSION).append(decisions.reverse());
    const both = await Promise.all([1, 2].map(() => cliJson(['reproject'], options)));
    for (const { graph } of both)
      expect(graph).toMatchObject({ cursor: 2500, facts: 250, missing_links: 0 });
  });

  it("takes the credentials file that Aura hands out as the workspace's .env", async () => {
    const driver = neo4j.driver(server.uri, neo4j.auth.basic(server.user, server.password));
    onTestFinished(() => driver.close());
    const create = "CREATE USER `1a2b3c4d` SET PASSWORD '-k3Xw9_Qz7' CHANGE NOT REQUIRED";
    await driver.executeQuery(create, {}, { database: 'system' });
    const cwd = scratchDir();
    const lines = [
      '\ufeff# Wait a minute before you connect',
      `NEO4J_URI=${server.uri.replace('bolt:', 'bolt+ssc:')}`,
      'NEO4J_USERNAME=1a2b3c4d',
      'NEO4J_PASSWORD=-k3Xw9_Qz7',
      'NEO4J_DATABASE=neo4j',
      'AURA_INSTANCEID=1a2b3c4d',
      'AURA_INSTANCENAME=My instance',
    ];
    writeFileSync(join(cwd, '.env'), lines.join('\r\n'));
    const options = { cwd, env: { EVENTLOOM_THREAD: 'aura', PROJECTION_BACKEND: 'neo4j' } };
    await cliJson(['memory', 'append', 'decision.made', '{"decision":"Use Aura"}'], options);
    expect((await cliJson(['reproject'], options)).graph).toMatchObject({ facts: 1 });
  });

  it('keeps no word and no vector of what is forgotten', async () => {
    const options = workspace();
    Object.assign(options.env, { EVENTLOOM_THREAD: 'erasure', EMBEDDING_PROVIDER: 'hash' });
    const driver = neo4j.driver(server.uri, neo4j.auth.basic(server.user, server.password));
    onTestFinished(() => driver.close());
    const stored = async () => {
      const { records } = await driver.executeQuery('MATCH (n) RETURN properties(n) AS fields');
      const values = records.flatMap((record) => Object.values(record.get('fields')));
      return {
        hasText: /zanzibar/i.test(JSON.stringify(values)),
        vectors: values.filter((value) => typeof value?.[100] === 'number').length,
      };
    };
    for (const decision of ['The key is in Zanzibar', 'Use Kafka'])
      await cliJson(['memory', 'append', 'decision.made', JSON.stringify({ decision })], options);
    await cliJson(['embed'], options);
    expect(await stored()).toEqual({ hasText: true, vectors: 2 });
    expect(await cliJson(['memory', 'forget', 'e1'], options)).toMatchObject({ complete: true });
    await cliJson(['embed'], options);
    expect(await stored()).toEqual({ hasText: false, vectors: 1 });
  });

  it.each([
    ['freeze', 'thaw', /not answering/],
    ['stop', 'restart', /ECONNREFUSED/],
  ])('degrades after a %s, and catches up by itself', async (fail, recover, warning) => {
    const options = workspace();
    const mcp = await connectMcp(options);
    onTestFinished(mcp.close);
    const decide = (payload) =>
      mcp.call('memory_append', { event_type: 'decision.made', actor: 'agent', payload });
    const checkout = () => mcp.call('memory_checkout', { query: 'cache' });
    const isHealthy = async () => (await checkout()).warnings.length === 0;
    await decide({ decision: 'Use Redis for the cache' });
    await vi.waitUntil(isHealthy, PATIENTLY);

    await server[fail]();
    try {
      await decide({ decision: 'Use Valkey for the cache', supersedes: 'Use Redis for the cache' });
      const { prompt, warnings, diagnostics } = await checkout();
      expect(prompt).toContain('Use Valkey');
      expect(prompt).not.toContain('Use Redis');
      expect(diagnostics.degraded_lanes).toContain('keyword');
      // "Not answering" is the checkout's own deadline of 1.5 s; the connection's are far longer.
      expect(warnings.join()).toMatch(warning);

      const command = await runCli(['memory', 'checkout', 'cache'], options);
      expect(command).toMatchObject({ code: 0, stdout: expect.stringContaining('Use Valkey') });
      expect(JSON.stringify([command, warnings])).not.toContain(server.password);
    } finally {
      await server[recover]();
    }

    // A status only reads, so it is the idle server that brings the graph up.
    const facts = async () => (await cliJson(['memory', 'status'], options)).graph.facts;
    await vi.waitUntil(async () => (await facts()) === 2, PATIENTLY);
    await vi.waitUntil(isHealthy, PATIENTLY);
  });
});
