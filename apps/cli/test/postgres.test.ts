import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { cliJson, connectMcp, runCli } from '@zaxy/tools/cli';
import { scratchDatabase, sql } from '@zaxy/tools/postgres';
import { ownServer } from '@zaxy/tools/servers';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { conversation, newProject, put } from './agent.js';

const server = await ownServer('postgres');
afterAll(() => server?.close());

const SESSION = 'shop-default';
const draft = (type, payload) => ({ type, actor: 'agent', payload });
const decide = (decision, more) => draft('decision.made', { decision, ...more });

/** A workspace of its own, as on another machine. */
function host(settings) {
  const cwd = scratchDir();
  const env = { EVENTLOOM_THREAD: SESSION, PROJECTION_BACKEND: 'builtin', ...settings };
  const file = new FileLog(join(cwd, '.eventloom'), SESSION);
  return {
    file,
    text: () => readFileSync(file.location, 'utf8'),
    run: (...args) => runCli(args, { cwd, env }),
    json: (...args) => cliJson(args, { cwd, env }),
    async serve() {
      const mcp = await connectMcp({ cwd, env });
      onTestFinished(mcp.close);
      return {
        ...mcp,
        append: ({ type, ...rest }) => mcp.call('memory_append', { event_type: type, ...rest }),
        checkout: (query) => mcp.call('memory_checkout', { query }),
      };
    },
  };
}

describe.skipIf(!server)('the log in PostgreSQL', () => {
  it('is not chosen by DATABASE_URL', async () => {
    const url = await scratchDatabase(server);
    const local = host({ DATABASE_URL: url });
    await (await local.serve()).append(decide('Use Redis'));
    expect(local.text()).toContain('Use Redis');
    expect(await sql(url, "SELECT FROM pg_tables WHERE tablename LIKE 'zaxy%'")).toEqual([]);
  });

  it("shows one server's write to the next read on another, over TLS", async () => {
    const settings = { EVENTLOOM_URL: await scratchDatabase(server), ZAXY_PG_CA: server.caFile };
    const hosts = [host(settings), host(settings)];
    const [first, second] = await Promise.all(hosts.map((each) => each.serve()));
    await first.append(decide('Use Redis for the cache'));
    expect((await second.checkout('cache')).prompt).toContain('Use Redis');
    await second.append(
      decide('Use Valkey for the cache', { supersedes: 'Use Redis for the cache' }),
    );
    const { prompt } = await first.checkout('cache');
    expect(prompt).toContain('Use Valkey');
    expect(prompt).not.toContain('Use Redis');

    expect(existsSync(hosts[0].file.location)).toBe(false);
    expect((await hosts[0].json('pg', 'status')).log).toMatchObject({
      encrypted: true,
      sessions: [{ session_id: SESSION, events: 4 }],
    });
  });

  it('is written and recalled by hooks, which give up once on a frozen server', async () => {
    const project = newProject();
    const url = await scratchDatabase(server);
    put(join(project.root, '.env.local'), `EVENTLOOM_URL=${url}\nZAXY_PG_CA=${server.caFile}\n`);
    await project.json(['init', '--preset', 'local-claude']);
    const talk = conversation(project, 'first');
    await talk.say('Remember: use tabs');
    await talk.reply('The invoices are half done.');
    expect(await conversation(project, 'second').start()).toMatch(/use tabs[^]*half done/);
    expect(readdirSync(join(project.root, '.eventloom')).join()).not.toContain('.jsonl');

    await server.freeze();
    try {
      await talk.say('How far are the invoices?');
      await talk.reply('Nearly there.');
    } finally {
      await server.thaw();
    }
    // The hook's own deadline would say that it ran out of time.
    expect(talk.stderr.match(/^error: .*/gm)).toEqual([
      expect.stringContaining('timeout'),
      expect.stringContaining('timeout'),
    ]);
  });

  it('keeps the server up when misconfigured, and says why without the password', async () => {
    const { password } = new URL(server.url);
    const wrong = host({ EVENTLOOM_URL: server.url.replace(password, `${password}0`) });
    const mcp = await wrong.serve();
    for (const call of [() => mcp.append(decide('a')), () => mcp.checkout('a')]) {
      await expect(call()).rejects.toMatchObject({
        code: 'log_unavailable',
        remediation: 'Check the user and password in EVENTLOOM_URL.',
      });
    }
    const status = await wrong.run('pg', 'status');
    expect(status).toMatchObject({ code: 1, stdout: expect.stringContaining('authentication') });
    expect(JSON.stringify(status)).not.toContain(password);
  });

  it('stores each acknowledged write once while a server is killed and the database restarts', async () => {
    const url = await scratchDatabase(server);
    const acknowledged = new Map();
    const failures = [];
    let restarting;

    const write = async (name) => {
      const each = host({ EVENTLOOM_URL: url });
      let mcp = await each.serve();
      for (let attempt = 0, stored = 0; stored < 2000; attempt++) {
        const content = `${name} ${attempt}`;
        const reply = mcp.append(draft('transcript.turn', { role: 'user', content }));
        const isKilled = name === 'a' && attempt === 500;
        if (isKilled) process.kill(mcp.pid, 'SIGKILL');
        if (name === 'b' && attempt === 1000) restarting = server.restart();
        try {
          acknowledged.set(content, (await reply).hash);
          stored++;
        } catch (error) {
          if (!isKilled) failures.push(error.code);
          await restarting;
          if (failures.length > 100) throw error;
        }
        if (isKilled) mcp = await each.serve();
      }
    };
    await Promise.all(['a', 'b', 'c'].map(write));
    await restarting;

    const rows = await sql(url, 'SELECT line FROM zaxy_log');
    const events = rows.map(({ line }) => JSON.parse(line));
    const stored = new Map(events.map(({ payload, hash }) => [payload.content, hash]));
    expect(stored.size).toBe(events.length);
    expect(acknowledged.size).toBe(6000);
    expect([...acknowledged].filter(([content, hash]) => stored.get(content) !== hash)).toEqual([]);
    // Only the killed server's last write can be stored without its reply.
    expect(events.length).toBeLessThanOrEqual(6001);
    expect(failures.filter((code) => code !== 'log_unavailable')).toEqual([]);
    expect((await host({ EVENTLOOM_URL: url }).run('verify')).code).toBe(0);
  }, 300_000);
});

describe.skipIf(!server)('push and pull', () => {
  it('copies a session byte for byte, in steps, with its erasures', async () => {
    const settings = { EVENTLOOM_URL: await scratchDatabase(server) };
    const [here, there] = [host(settings), host(settings)];
    await here.file.append([decide('the héron'), decide('nul\0 日本語')]);
    expect(await here.json('push')).toMatchObject({ copied_events: 2, head: { seq: 2 } });
    expect(await there.json('pull')).toMatchObject({ copied_events: 2 });

    await here.file.erase({ actor: 'user', targets: [{ seq: 1 }] });
    expect(await here.json('pull')).toMatchObject({ copied_events: 0, target_ahead_by: 1 });
    expect((await here.run('push')).stdout).toContain('Copied 1 event');
    await there.json('pull');
    expect(there.text()).toBe(here.text());
    expect(there.text()).not.toContain('héron');
  });

  it('refuses diverged chains, naming both heads, and a log that was edited', async () => {
    const url = await scratchDatabase(server);
    const [here, there] = [host({ EVENTLOOM_URL: url }), host({ EVENTLOOM_URL: url })];
    const [ours] = await here.file.append([decide('ours')]);
    const [, theirs] = await there.file.append([decide('theirs'), decide('more')]);

    const intact = here.text();
    writeFileSync(here.file.location, intact.replace('ours', 'mine'));
    expect((await here.run('push')).stderr).toContain('fails verification at event 1');
    expect(await sql(url, 'TABLE zaxy_log')).toEqual([]);
    writeFileSync(here.file.location, intact);

    await here.json('push');
    for (const direction of ['push', 'pull']) {
      const { code, stderr } = await there.run(direction);
      expect(code).toBe(1);
      for (const { hash } of [ours, theirs]) expect(stderr).toContain(hash);
    }
  });
});

describe.skipIf(!server)('the store in PostgreSQL', () => {
  it.each([
    ['stop', 'restart'],
    ['freeze', 'thaw'],
  ])('degrades after a %s, and catches up by itself', async (fail, recover) => {
    const url = await scratchDatabase(server);
    const mcp = await host({ PROJECTION_BACKEND: 'pggraph', PGGRAPH_DSN: url }).serve();
    const isHealthy = async () => (await mcp.checkout('cache')).warnings.length === 0;
    await mcp.append(decide('Use Redis for the cache'));
    await vi.waitUntil(isHealthy, 30_000);

    await server[fail]();
    try {
      await mcp.append(
        decide('Use Valkey for the cache', { supersedes: 'Use Redis for the cache' }),
      );
      const { prompt, warnings, diagnostics } = await mcp.checkout('cache');
      expect(prompt).toContain('Use Valkey');
      expect(prompt).not.toContain('Use Redis');
      expect(diagnostics.degraded_lanes).toContain('keyword');
      // Zaxy's deadline ended the wait, and not the connection's, which is ten seconds.
      expect(warnings.join()).toMatch(fail === 'freeze' ? /not answering/ : /ECONNREFUSED/);
    } finally {
      await server[recover]();
    }

    const valkey = "SELECT FROM zaxy_fact_history WHERE name LIKE 'Use Valkey%'";
    await vi.waitUntil(async () => (await sql(url, valkey)).length === 1, {
      timeout: 30_000,
      interval: 200,
    });
    await vi.waitUntil(isHealthy, 30_000);
  });

  it('finds a fact by a misspelt word', async () => {
    const shop = host({
      PROJECTION_BACKEND: 'pggraph',
      PGGRAPH_DSN: await scratchDatabase(server),
    });
    await shop.file.append([decide('Deploy on Kubernetes'), decide('Use Redis')]);
    await shop.json('reproject');
    const checkout = await shop.json('memory', 'checkout', 'kuberntes');
    expect(checkout.current_facts).toMatchObject([{ entity_name: 'Deploy on Kubernetes' }]);
  });

  it("answers the manual's example queries", async () => {
    const url = await scratchDatabase(server);
    const shop = host({ EVENTLOOM_URL: url, PROJECTION_BACKEND: 'pggraph', PGGRAPH_DSN: url });
    await shop.file.append([
      decide('Use Redis', { observed_at: '2025-01-01' }),
      decide('Use Valkey', { observed_at: '2025-03-01', supersedes: 'Use Redis' }),
      draft('task.proposed', { taskId: 'T-1', goalTitle: 'Launch' }),
      draft('transcript.turn', { role: 'user', content: 'nul\0' }),
    ]);
    await shop.json('push');
    await shop.json('reproject');
    expect((await shop.json('pg', 'status')).store).toMatchObject({
      capabilities: { pgvector: true, pg_trgm: true, pg_jieba: false },
      counts: { sessions: 1, events: 4, facts: 3 },
    });

    const page = readFileSync(join(repositoryRoot, 'docs/postgresql.md'), 'utf8');
    const examples = [...page.matchAll(/```sql\n(.*?)```/gs)].map(([, text]) => sql(url, text));
    expect(await Promise.all(examples)).toMatchObject([
      [{ name: 'Use Valkey' }],
      [{ name: 'Use Redis' }],
      [{ name: 'Use Redis', replaced_by: 'Use Valkey' }],
      [{ target: 'T-1' }],
      [{ type: 'decision.made', count: '2' }, { type: 'task.proposed' }],
    ]);
  });
});
