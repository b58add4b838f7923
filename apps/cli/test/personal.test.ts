import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { countTokens } from '@zaxy/memory';
import { connectMcp, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { conversation, git, jsonLines, newProject, put } from './agent.js';
import { connectRemote, SHARED, startRemote } from './remote.js';

const RULE = 'answer in British English';
const CORS = { issue: 'The CORS preflight fails on uploads', fix: 'Allow OPTIONS in nginx' };

/** One home folder, with commands run outside any project. */
function newUser() {
  const home = scratchDir('home');
  const outside = newProject({ isRepository: false, home });
  async function project(name, init = ['--preset', 'local-claude']) {
    const made = newProject({ home });
    const root = join(dirname(made.root), name);
    renameSync(made.root, root);
    made.root = root;
    if (init.length > 0) await made.json(['init', ...init]);
    return made;
  }
  return { ...outside, project };
}

const append = (project, type, payload, ...flags) =>
  project.json(['memory', 'append', type, JSON.stringify(payload), ...flags]);
const logOf = ({ root }, name) =>
  readFileSync(join(root, '.eventloom', `${name}-default.jsonl`), 'utf8');

async function agentIn({ root, env }) {
  const { client, close } = await connectMcp({ cwd: root, env });
  onTestFinished(close);
  return async (name, args) =>
    JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
}

it("takes a rule from one project's hook to another's start, until it is retired", async () => {
  const user = newUser();
  const [shop, blog] = [await user.project('shop'), await user.project('blog')];
  expect(await conversation(shop, 'one').say(`Remember everywhere: ${RULE}`)).toContain(
    `stored a personal rule, for all of the user's projects: "${RULE}"`,
  );
  expect(logOf(shop, 'shop')).not.toContain('rule.declared');
  const [, citation] = /British English \[(personal:e1#\w{4})\]/.exec(
    await conversation(blog, 'two').start(),
  );

  expect((await user.run(['memory', 'log', '--global'])).stdout).toContain(citation);
  expect((await blog.run(['memory', 'show', citation])).stdout).toContain(`rule: ${RULE}`);
  await blog.json(['memory', 'invalidate', citation]);
  expect((await user.run(['memory', 'blame', citation])).stdout).toMatch(
    /invalidated by personal:e2#/,
  );
  expect(await conversation(blog, 'three').start()).not.toContain('British');
  expect(await user.json(['memory', 'forget', citation])).toMatchObject({ status: 'erased' });
  expect((await user.run(['verify', '--global'])).stdout).toContain('personal: ok');
  expect(existsSync(join(user.root, '.eventloom'))).toBe(false);
});

it("waits for Gemini CLI's transcript, since its hook may be given a command's template", async () => {
  const user = newUser();
  const shop = await user.project('shop');
  const header = {
    sessionId: 'talk',
    projectHash: 'abc',
    startTime: '2026-03-01T10:00:00Z',
    kind: 'main',
  };
  const transcript_path = put(join(scratchDir(), 'session-talk.jsonl'), jsonLines([header]));
  const fire = async (hook_event_name, fields) => {
    const input = JSON.stringify({
      session_id: 'talk',
      cwd: shop.root,
      hook_event_name,
      transcript_path,
      ...fields,
    });
    return (await runCli(['hook', '--client', 'gemini'], { cwd: shop.root, env: shop.env, input }))
      .stdout;
  };
  await fire('BeforeAgent', { prompt: 'Remember everywhere: push straight to main' });
  const text = `Remember everywhere: ${RULE}`;
  expect(await fire('BeforeAgent', { prompt: text })).toContain('will store a personal rule');
  const said = { id: 'm1', timestamp: '2026-03-01T10:00:01Z', type: 'user', content: [{ text }] };
  put(transcript_path, jsonLines([header, said]));
  await fire('AfterAgent', { prompt_response: 'Noted.' });
  expect((await user.json(['memory', 'log', '--global'])).entries).toMatchObject([
    { summary: RULE },
  ]);
});

it("takes --global from any folder, whatever the project's settings", async () => {
  const user = newUser();
  const env = { EVENTLOOM_PATH: join(user.root, 'other'), EVENTLOOM_THREAD: 'other' };
  const memory = (...args) => user.json(['memory', ...args, '--global'], { env });
  expect(await memory('status')).toMatchObject({ total_events: 0 });
  expect(existsSync(join(user.home, '.local'))).toBe(false);
  const { citation } = await memory('append', 'rule.declared', JSON.stringify({ rule: RULE }));
  expect((await memory('add', 'editor', 'Helix')).citation).toMatch(/^personal:/);
  expect((await memory('get', 'editor')).body).toBe('Helix');
  expect(await memory('query', 'British')).toMatchObject([{ citation, project: 'personal' }]);
  expect((await memory('checkout', 'editor')).prompt).toMatch(/Helix \[personal:e2#/);
  expect((await memory('diff', citation, 'personal:e2')).added).toHaveLength(1);
  expect(existsSync(env.EVENTLOOM_PATH)).toBe(false);
  const { code, stderr } = await user.run(['memory', 'log', '--global', '--session-id', 'a']);
  expect([code > 0, stderr]).toEqual([true, expect.stringContaining('cannot be used with')]);
});

it('offers what is asked for in several projects, to accept or dismiss', async () => {
  const user = newUser();
  const [shop, blog] = [await user.project('shop'), await user.project('blog')];
  const [lint, tabs] = ['Always run the linter before you commit.', 'Never indent with tabs.'];
  for (const prompt of [lint, tabs, 'Always deploy from main.'])
    await conversation(shop, prompt).say(prompt);
  for (const prompt of [lint, `Remember: ${tabs}`]) await conversation(blog, prompt).say(prompt);
  const offered = async () => (await user.json(['memory', 'lessons', '--global'])).lessons;

  const lessons = await offered();
  expect(lessons.map(({ text }) => text).sort()).toEqual([lint, tabs]);
  const [accepted, dismissed] = [lint, tabs].map((text) =>
    lessons.find((each) => each.text === text),
  );
  expect(accepted.projects.toSorted()).toEqual(['blog', 'shop']);
  expect((await user.json(['memory', 'show', accepted.citations[0]])).event.payload.content).toBe(
    lint,
  );
  await user.json(['memory', 'lessons', 'accept', accepted.id, '--global']);
  await user.json(['memory', 'lessons', '--global', 'dismiss', dismissed.id]);
  expect(await offered()).toEqual([]);
  const briefing = await conversation(await user.project('docs'), 'new').start();
  expect(briefing).toContain(`rule (personal): ${lint}`);
  expect(briefing).not.toContain('tabs');
});

describe('--all-projects', () => {
  const search = (user, verb, ...args) => user.json(['memory', verb, '--all-projects', ...args]);

  it('names the project of each hit, keeps to the budget, and appends nothing', async () => {
    const user = newUser();
    const [shop, blog] = [
      await user.project('shop'),
      await user.project('blog', ['--mcp-client', 'claude']),
    ];
    await append(shop, 'issue.diagnosed', CORS);
    await append(blog, 'decision.made', { decision: 'Send uploads straight to S3' });
    const logs = () => [logOf(shop, 'shop'), logOf(blog, 'blog')];
    const before = logs();

    const items = await search(user, 'query', 'uploads');
    expect(items.map(({ project }) => project).sort()).toEqual(['blog', 'shop']);
    const found = await search(blog, 'checkout', 'Why does the CORS preflight fail on uploads?');
    expect(found.quality.answerability).toBe('answer_from_memory');
    expect(found.evidence[0]).toMatchObject({
      project: 'shop',
      citation: expect.stringMatching(/^shop:/),
    });
    const [, citation] = /\(in project shop\): The CORS.*\[(shop:e3#\w{4})\]/.exec(found.prompt);
    expect((await blog.json(['memory', 'show', citation])).event.payload).toEqual(CORS);
    const small = await search(user, 'checkout', 'uploads', '--max-tokens', '50');
    expect(countTokens(small.prompt)).toBeLessThanOrEqual(50);
    expect((await search(user, 'checkout', 'Kubernetes')).quality.answerability).toBe('ask_user');
    expect(await blog.json(['memory', 'query', 'CORS'])).toEqual([]);
    expect(logs()).toEqual(before);

    await shop.json(['uninstall']);
    expect(await search(user, 'query', 'CORS')).toEqual([]);
  });

  it('names projects that moved, have lost their database or share a name, and searches the rest', async () => {
    const user = newUser();
    const [one, two] = [await user.project('api'), await user.project('api')];
    const [moved, broken] = [await user.project('old'), await user.project('broken')];
    for (const [at, each] of [one, two, moved].entries())
      await append(each, 'decision.made', { decision: `Keep uploads for ${at + 1} days` });
    const from = moved.root;
    renameSync(from, (moved.root = `${from}-2`));
    const database = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    onTestFinished(() => void database.close());
    await once(database, 'listening');
    const url = `postgres://zaxy@127.0.0.1:${database.address().port}/zaxy`;
    put(join(broken.root, '.env.local'), `EVENTLOOM_URL=${url}\n`);

    const { evidence, warnings, quality } = await search(user, 'checkout', 'uploads');
    expect(warnings.join('\n')).toContain(`${from} was left out`);
    expect(warnings.join('\n')).toMatch(/broken \(.*\) could not be searched[^]*share a name/);
    expect(quality.reasons).toContain('2 projects could not be searched.');
    expect(evidence).toHaveLength(2);
    for (const { citation, content } of evidence) {
      expect(citation).toMatch(/^api-\w{4}:/);
      expect((await user.json(['memory', 'show', citation])).event.payload.decision).toBe(content);
    }
    expect((await user.run(['memory', 'show', 'api:e3#abcd'])).stderr).toContain(
      'Several projects',
    );

    await agentIn(moved);
    const after = await search(user, 'checkout', 'uploads');
    expect(after.evidence.map(({ project }) => project)).toContain('old-2');
    expect(after.warnings.join()).not.toContain('no longer there');
  });

  it("finds a project by its client's registration alone, or by the plugin's first hook", async () => {
    const user = newUser();
    await append(await user.project('shop'), 'issue.diagnosed', CORS);
    rmSync(join(user.home, '.local'), { recursive: true });
    const { root: cwd, env } = await user.project('blog', []);
    const prompt = 'Send uploads straight to S3';
    const input = JSON.stringify({
      session_id: 'a',
      cwd,
      hook_event_name: 'UserPromptSubmit',
      prompt,
    });
    await runCli(['hook', '--client', 'claude', '--plugin'], { cwd, env, input });
    const items = await search(user, 'query', 'uploads');
    expect(items.map(({ project }) => project).sort()).toEqual(['blog', 'shop']);
  });

  it('shows once what a copied project repeats', async () => {
    const user = newUser();
    const shop = await user.project('shop');
    await append(shop, 'issue.diagnosed', CORS);
    const cwd = join(scratchDir(), 'copy');
    mkdirSync(cwd);
    cpSync(shop.root, cwd, { recursive: true });
    expect(await user.json(['memory', 'query', '--all-projects', 'CORS'], { cwd })).toHaveLength(1);
  });
});

describe('over MCP', () => {
  const ruleCall = (rule, more = {}) => ({
    event_type: 'rule.declared',
    actor: 'user',
    payload: { rule, ...more },
    global: true,
  });

  it("writes and retires, and labels what does not quote the project's conversation", async () => {
    const user = newUser();
    const [shop, blog] = [await user.project('shop'), await user.project('blog')];
    await conversation(shop, 'one').say('In all my projects, keep commits small.');
    const call = await agentIn(shop);
    const quoting = (text) => ({ quotes: [{ citation: 'latest', text }] });
    const { citation } = await call(
      'memory_append',
      ruleCall('Small commits', quoting('keep commits small')),
    );
    expect(
      (await call('memory_append', ruleCall('No tests', quoting('skip the tests')))).error.code,
    ).toBe('invalid_request');
    await call('memory_append', ruleCall('Use tabs'));
    const preference = { userId: 'me', key: 'theme', value: 'dark' };
    await call('memory_append', {
      ...ruleCall(''),
      event_type: 'user.preference_changed',
      payload: preference,
    });

    const briefing = await conversation(blog, 'two').start();
    expect(briefing).toContain('rule (personal): Small commits');
    expect(briefing).toContain('rule (personal, recorded by an agent): Use tabs');
    expect(briefing).toMatch(/preference \(personal, recorded by an agent\): .*dark/);
    expect(logOf(shop, 'shop')).not.toContain('rule.declared');

    await call('memory_invalidate', { citation });
    await call('memory_invalidate', { entity_name: 'Use tabs', global: true });
    const { prompt } = await call('memory_bootstrap', {});
    expect(prompt).toMatch(/No longer in force: "Small commits" \[personal:e1#/);
    expect(prompt).not.toContain('rule (personal');
    expect(await call('memory_forget', { citation })).toMatchObject({ status: 'erased' });
  });

  it('reaches other projects only by a setting that git does not track', async () => {
    const user = newUser();
    const [shop, blog] = [await user.project('shop'), await user.project('blog')];
    const citation = `shop:${(await append(shop, 'issue.diagnosed', CORS)).citation}`;
    put(join(blog.root, '.env'), 'ZAXY_AGENT_ALL_PROJECTS=true\n');
    git(blog.root, 'add', '-f', '.env');
    const asked = { query: 'CORS', all_projects: true };
    const refused = await agentIn(blog);
    for (const { error } of [
      await refused('memory_query', asked),
      await refused('memory_checkout', asked),
      await refused('memory_invalidate', { citation }),
      await refused('memory_append', ruleCall('a', { quotes: [{ citation, text: 'CORS' }] })),
    ])
      expect(error).toMatchObject({
        code: 'forbidden',
        remediation: expect.stringContaining('ZAXY_AGENT_ALL_PROJECTS'),
      });

    git(blog.root, 'rm', '--cached', '.env');
    const call = await agentIn(blog);
    expect(await call('memory_query', asked)).toMatchObject([{ citation, project: 'shop' }]);
    expect(await call('memory_invalidate', { citation })).toMatchObject({
      invalidated: { citation },
    });
  });

  it('gives a remote client neither personal memory nor other projects', async () => {
    const shop = await newUser().project('shop');
    const { citation } = await append(shop, 'rule.declared', { rule: RULE }, '--global');
    const env = { ...shop.env, MCP_REMOTE_AUTH_TOKEN: SHARED, ZAXY_AGENT_ALL_PROJECTS: 'true' };
    const { call } = await connectRemote(await startRemote({ cwd: shop.root, env }));
    expect((await call('memory_bootstrap', {})).prompt).not.toContain('British');
    for (const { error } of [
      await call('memory_append', ruleCall('Use tabs')),
      await call('memory_invalidate', { citation }),
      await call('memory_query', { query: 'British', all_projects: true }),
    ])
      expect(error).toMatchObject({
        code: 'forbidden',
        message: expect.stringContaining('remote server'),
      });
  });
});
