import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, connectMcp, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  ADMIN,
  connectRemote,
  decision,
  headersFor,
  send,
  SHARED,
  startRemote,
  STOPPED,
} from './remote.js';

const cwd = scratchDir('my workspace');
const env = {
  MCP_REMOTE_AUTH_TOKEN: SHARED,
  MCP_ADMIN_TOKEN: ADMIN,
  PROJECTION_BACKEND: 'builtin',
};
const logOf = (session) => readFileSync(join(cwd, '.eventloom', `${session}.jsonl`), 'utf8');
const createToken = (...args) => cliJson(['token', 'create', ...args], { cwd });

/** The least arguments that a tool's schema accepts, so that tools added later are tried too. */
function argumentsFor({ inputSchema: { required = [], properties } }) {
  const samples = {
    string: 'pelican',
    integer: 1,
    number: 1,
    boolean: true,
    object: {},
    array: [],
  };
  return Object.fromEntries(
    required.map((name) => [name, properties[name].enum?.[0] ?? samples[properties[name].type]]),
  );
}

let server, everything, tools, secret;
beforeAll(async () => {
  mkdirSync(join(cwd, '.eventloom/runtime'), { recursive: true });
  const failure = { at: '2026-01-01T00:00:00Z', message: 'The session hidden is damaged.' };
  writeFileSync(join(cwd, '.eventloom/runtime/hook-failure.json'), JSON.stringify(failure));
  server = await startRemote({ cwd, env });
  everything = await connectRemote(server);
  ({ tools } = await everything.client.listTools());
  secret = await everything.call(
    'memory_append',
    decision('Codename pelican is Ostrava', { session_id: 'hidden' }),
  );
});

describe.each(['http', 'sse', 'modern'])('a pinned client over %s', (transport) => {
  const pin = `pinned-${transport}`;

  it('writes to and recalls from its session without naming it', async () => {
    const { call } = await connectRemote(server, { transport, pin });
    const { citation } = await call('memory_append', decision('Use Valkey for the cache'));
    expect(citation).toContain(`eventloom://${pin}/`);
    expect((await call('memory_checkout', { query: 'cache' })).prompt).toContain('Valkey');
  });

  it('reaches no other session by any argument of any tool, and cannot tell which exist', async () => {
    const { call } = await connectRemote(server, {
      transport,
      pin,
      headers: { 'x-zaxy-admin-token': ADMIN },
    });
    const before = logOf('hidden');
    for (const tool of tools) {
      const args = argumentsFor(tool);
      for (const name of ['session_id', 'namespace', 'thread'].filter(
        (each) => each in tool.inputSchema.properties,
      )) {
        const refusal = await call(tool.name, { session_id: pin, ...args, [name]: 'hidden' });
        expect(refusal.error.code, `${tool.name} ${name}`).toBe('forbidden');
        expect(await call(tool.name, { ...args, [name]: 'absent' })).toEqual(refusal);
      }
      const own = JSON.stringify(await call(tool.name, args));
      for (const hidden of ['Ostrava', 'hidden', 'workspace-', process.env.HOME])
        expect(own, tool.name).not.toContain(hidden);

      for (const name of ['citation', 'ref', 'entity_name'].filter(
        (each) => each in tool.inputSchema.properties,
      )) {
        const ask = async (session) =>
          JSON.stringify(
            await call(tool.name, { ...args, [name]: secret.citation.replace('hidden', session) }),
          );
        expect((await ask('hidden')).replaceAll('hidden', 'absent')).toBe(await ask('absent'));
      }
    }
    const superseding = decision('x', { payload: { decision: 'x', supersedes: secret.citation } });
    expect((await call('memory_append', superseding)).error.code).toBe('not_found');
    expect(logOf('hidden')).toBe(before);
  });
});

describe('a created token', () => {
  it('is stored hashed, in a log that no tool or listing shows', async () => {
    const { token, id } = await createToken('--namespace', 'shop', '--name', 'CI');
    expect(token).toMatch(/^zaxy_[A-Za-z\d]{32,}$/);
    expect(logOf('__tokens__')).not.toContain(token.slice(5, 25));
    const listed = await runCli(['token', 'list'], { cwd });
    expect(listed.stdout).toMatch(new RegExp(`${id} +read-write +shop +CI`));
    expect(JSON.stringify(await cliJson(['memory', 'status'], { cwd, env }))).not.toContain(
      '__tokens__',
    );
    for (const session_id of ['__tokens__', '__TOKENS__']) {
      const { error } = await everything.call('memory_append', decision('x', { session_id }));
      expect(error.message).toContain('reserved');
    }
  });

  it('reaches its namespaces alone, whatever its header claims', async () => {
    const { token } = await createToken('--namespace', 'shop,team-*');
    const { call } = await connectRemote(server, { token });
    expect((await call('memory_append', decision('a'))).citation).toContain('//shop/');
    expect((await call('memory_append', decision('a', { thread: 'team-x' }))).citation).toContain(
      '//team-x/',
    );
    for (const session_id of ['hidden', 'shop2', 'team', 'team-*/../hidden']) {
      expect(await call('memory_query', { query: 'pelican', session_id })).toHaveProperty('error');
    }
    const pinnedTo = async (pin) =>
      (await send(`${server.url}/mcp`, { headers: headersFor({ token, pin }) })).status;
    expect(await Promise.all(['team-x', 'hidden', '*', 'team-*'].map(pinnedTo))).toEqual([
      200, 403, 400, 400,
    ]);
  });

  it('when read-only, is shown and allowed only the tools that read', async () => {
    const { token } = await createToken('--namespace', 'reader*', '--read-only');
    await everything.call(
      'memory_append',
      decision('Pelican ships on Fridays', { session_id: 'reader' }),
    );
    const { client, call } = await connectRemote(server, {
      token,
      headers: { 'x-zaxy-admin-token': ADMIN },
    });
    const files = readdirSync(join(cwd, '.eventloom'), { recursive: true });
    for (const tool of tools)
      await call(tool.name, { ...argumentsFor(tool), session_id: 'reader-new' });
    expect(readdirSync(join(cwd, '.eventloom'), { recursive: true })).toEqual(files);

    for (const tool of tools) {
      const { error } = await call(tool.name, { ...argumentsFor(tool), session_id: 'reader' });
      expect(error?.code === 'forbidden', tool.name).toBe(!tool.annotations.readOnlyHint);
    }
    expect((await client.listTools()).tools).toEqual(
      tools.filter((tool) => tool.annotations.readOnlyHint),
    );
    const types = logOf('reader')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type);
    expect(types).toEqual(['decision.made', 'memory.checkout.completed', 'memory.bootstrap.shown']);
  });

  it.each(['http', 'sse', 'modern'])(
    'stops working on an open %s connection once revoked',
    async (transport) => {
      const { token, id } = await createToken('--namespace', 'shop');
      const { call } = await connectRemote(server, { token, transport });
      expect(await call('memory_append', decision('b'))).toHaveProperty('seq');
      expect((await cliJson(['token', 'revoke', id], { cwd })).revoked_at).toMatch(/Z$/);
      await expect(call('memory_append', decision('c'))).rejects.toThrow('unauthorized');
    },
  );

  it('is refused for a bad namespace, and ignored when it came with a repository', async () => {
    expect((await runCli(['token', 'create', '--namespace', '../x'], { cwd })).code).toBe(2);
    expect((await runCli(['token', 'revoke', 'nope'], { cwd })).code).toBe(1);
    const clone = scratchDir();
    mkdirSync(join(clone, '.eventloom'));
    writeFileSync(join(clone, '.eventloom/__tokens__.jsonl'), logOf('__tokens__'));
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
    ])
      execFileSync('git', args, { cwd: clone });
    expect((await runCli(['token', 'list'], { cwd: clone })).stderr).toContain('from git');
  });
});

describe('the admin token', () => {
  it('guards replay and every destructive tool', async () => {
    const guarded = tools.filter(
      ({ name, annotations }) => annotations.destructiveHint || name === 'memory_replay',
    );
    expect(guarded.length).toBeGreaterThan(1);
    for (const tool of guarded) {
      const codeWith = async (admin_token) =>
        (await everything.call(tool.name, { ...argumentsFor(tool), admin_token })).error?.code;
      expect([await codeWith(), await codeWith(SHARED)]).toEqual(['forbidden', 'forbidden']);
      expect(await codeWith(ADMIN)).not.toBe('forbidden');
    }
  });

  it('is not avoided by appending an event that only retires', async () => {
    const session_id = 'guarded';
    const { citation } = await everything.call(
      'memory_append',
      decision('Keep this', { session_id }),
    );
    const edge = { source: { name: 'a' }, target: { name: 'b' }, relation_type: 'c' };
    for (const [event_type, payload] of [
      ['memory.invalidated', { citation }],
      [' memory.invalidated ', { entity_name: 'Keep this', entity_type: 'decision' }],
      ['memory.feedback', { supersedes: citation }],
      ['anything.else', { supersedes: 'Keep this' }],
      ['inference.edge.retracted', edge],
    ]) {
      const { error } = await everything.call('memory_append', {
        event_type,
        actor: 'a',
        payload,
        session_id,
      });
      expect(error?.code, event_type).toBe('forbidden');
    }
    const replacement = decision('', {
      session_id,
      payload: { decision: 'New', supersedes: citation },
    });
    expect(await everything.call('memory_append', replacement)).toMatchObject({
      seq: 2,
      superseded: [{ citation }],
    });
  });

  it("lets a pinned client erase its own note, and no other session's", async () => {
    const { call } = await connectRemote(server, { pin: 'eraser' });
    await call('memory_add', { key: 'codename', body: 'Pelican is Ostrava' });
    expect((await call('memory_get', { key: 'codename' })).body).toBe('Pelican is Ostrava');
    const request = { matching: 'Ostrava', confirm: true, admin_token: ADMIN };
    expect(await call('memory_forget', request)).toMatchObject({ event_count: 1, complete: true });
    const foreign = { citations: [secret.citation], admin_token: ADMIN };
    expect((await call('memory_forget', foreign)).error.code).toBe('not_found');
    expect(logOf('eraser')).not.toContain('Ostrava');
    expect(logOf('hidden')).toContain('Ostrava');
  });

  it('when it is not set, leaves a remote client all but erasure', async () => {
    const open = await startRemote({ cwd, env: { MCP_REMOTE_AUTH_TOKEN: SHARED } });
    const { call } = await connectRemote(open, { pin: 'open' });
    const { citation } = await call('memory_append', decision('Keep this'));
    expect((await call('memory_forget', { citation, admin_token: '' })).error).toMatchObject({
      code: 'forbidden',
      remediation: expect.stringContaining('MCP_ADMIN_TOKEN'),
    });
    expect((await call('memory_invalidate', { citation })).status).toBe('invalidated');
    expect((await call('memory_replay')).events[0].payload).toEqual({ decision: 'Keep this' });
  });

  it('applies on stdio too, also from a file', async () => {
    const file = join(scratchDir(), 'admin');
    writeFileSync(file, `${ADMIN}\r\n`);
    const { call, close } = await connectMcp({ cwd, env: { MCP_ADMIN_TOKEN_FILE: file } });
    await expect(call('memory_replay', { session_id: 'hidden' })).rejects.toMatchObject({
      code: 'forbidden',
    });
    expect(
      (await call('memory_replay', { session_id: 'hidden', admin_token: ADMIN })).events,
    ).toHaveLength(1);
    await close();
  });
});

it("hides the server's paths in errors, and leaves stored text alone", async () => {
  mkdirSync(join(cwd, '.eventloom/folder.jsonl'));
  const { error } = await everything.call('memory_append', decision('x', { session_id: 'folder' }));
  expect(error.message).toContain('[server]');
  expect(error.message).not.toContain('workspace-');
  await everything.call('memory_append', decision(`Deploy to ${cwd}/out`, { session_id: 'paths' }));
  const [item] = await everything.call('memory_query', { query: 'deploy', session_id: 'paths' });
  expect(item.content).toContain(`${cwd}/out`);
  const { current_task } = await everything.call('memory_capabilities', { current_task: '/a/b' });
  expect(current_task).toBe('/a/b');
});

it("tells nothing of the server's files through a fact that names them", async () => {
  const session_id = 'files';
  const path = '.eventloom/hidden.jsonl';
  for (const payload of [
    { decision: 'One', files: [path] },
    { decision: 'Two', file_hashes: [{ path, sha256: '0', bytes: 1 }] },
  ]) {
    await everything.call('memory_append', decision('', { session_id, payload }));
  }
  expect(logOf(session_id).match(/file_hashes/g)).toHaveLength(1);
  for (const [tool, args] of [['memory_checkout', { query: 'two' }], ['memory_bootstrap']]) {
    const { prompt } = await everything.call(tool, { ...args, session_id });
    expect(prompt).toContain('Two');
    expect(prompt).not.toContain('stale');
  }
});

it('logs JSON lines without tokens or stored text', async () => {
  expect(await server.stop()).toBe(STOPPED);
  const records = server.lines.map((line) => JSON.parse(line));
  expect(records).toContainEqual(
    expect.objectContaining({
      event: 'call',
      tool: 'memory_append',
      session: 'hidden',
      token_id: 'shared',
    }),
  );
  expect(server.lines.join()).not.toMatch(
    new RegExp(`${SHARED}|${ADMIN}|zaxy_\\w{20}|Ostrava|pelican`),
  );
});
