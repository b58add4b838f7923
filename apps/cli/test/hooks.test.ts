import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUILT_CLI, connectMcp } from '@zaxy/tools/cli';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { conversation, git, jsonLines, newProject, put } from './agent.js';

async function connected(preset = 'local-claude', options = {}) {
  const project = newProject(options);
  await project.json(['init', '--preset', preset]);
  return project;
}

describe('a conversation captured by the hooks that init wrote', () => {
  let project;
  const checkout = async (question) =>
    project.json(['memory', 'checkout', question, '--max-tokens', '600']);

  beforeAll(async () => {
    project = await connected();
    const chatter = Array.from({ length: 60 }, (_, at) => ({
      role: at % 2 ? 'assistant' : 'user',
      content: `We could change the ${['token', 'error', 'auth'][at % 3]} page in src, take ${at}.`,
      conversation: `old-${at >> 2}`,
      timestamp: '2025-01-01T10:00:00Z',
    }));
    await project.json(['import', put(join(scratchDir(), 'old.jsonl'), jsonLines(chatter))]);

    const talk = conversation(project, 'first');
    await talk.start();
    await talk.say('Remember: never deploy on Fridays');
    await talk.say('Customers get logged out mid-payment. <private>hunter2</private>Sort it out.');
    await talk.read('.env', 'STRIPE=abc-not-for-storing');
    await talk.read('README.md', 'A shop.');
    await talk.read('package.json', '{}');
    await talk.edit('src/auth/token.ts', 'export const lifetime = 3600;');
    await talk.read('src/pay.ts', 'pay()');
    await talk.read('src/cart.ts', 'cart()');
    await talk.reply('A minute was too short for the bank redirect, so it is an hour now.');
    await talk.say('Get the build green.');
    await talk.fails('npm run build', 'RangeError: Invalid currency code in formatPrice');
    await talk.read('src/a.ts', 'a');
    await talk.read('src/b.ts', 'b');
    await talk.edit('config/locale.json', '{"fallback": "EUR"}');
    await talk.read('src/c.ts', 'c');
    await talk.read('src/d.ts', 'd');
    await talk.passes('npm run build', 'Done.');
    await talk.reply('It passes. The release notes are still to do.');
    await talk.fire('SessionEnd', { reason: 'logout' });
    expect(talk.stderr).toBe('');
  });

  function expectRecall(text) {
    expect(text).toMatch(/rule: never deploy on Fridays \[e\d+#/);
    expect(text).toMatch(
      /## Where We Stopped\n[^]*config\/locale\.json[^]*release notes are still/,
    );
  }

  it('has outcomes, the branch and the commit, and nothing private', () => {
    const commit = git(project.root, 'rev-parse', 'HEAD').trim();
    expect(project.events('command.completed').map(({ payload }) => payload)).toMatchObject([
      { outcome: 'failed', exit_code: 1, git_branch: 'main', git_commit: commit },
      { outcome: 'passed' },
    ]);
    expect(JSON.stringify(project.events())).not.toMatch(/hunter2|not-for-storing/);
  });

  it('is recalled by the next start, also from a subfolder', async () => {
    expectRecall(await conversation(project, 'second').start());
    expectRecall(await conversation(project, 'third', { cwd: join(project.root, 'src') }).start());
  });

  it('says what was changed in a file, and why', async () => {
    const { prompt, quality } = await checkout('what did we change in src/auth/token.ts, and why?');
    expect(prompt).toContain('lifetime = 3600');
    expect(prompt).toContain('Customers get logged out');
    expect(prompt).toContain('too short for the bank redirect');
    expect(quality.answerability).toBe('answer_from_memory');
  });

  it('says how an error was fixed', async () => {
    const { prompt } = await checkout(
      'how did we fix this error last time? RangeError: Invalid currency code',
    );
    expect(prompt).toMatch(/failed, exit 1[^]*"fallback": "EUR"[^]*npm run build \(passed\)/);
  });

  it('is injected at a prompt only when it is relevant and was not just shown', async () => {
    const talk = conversation(project, 'asking');
    const question = 'RangeError: Invalid currency code in formatPrice';
    expect(await talk.say('Write a haiku about otters')).toBe('');
    expect(await talk.say(question)).toContain('"fallback": "EUR"');
    expect(await talk.say(question)).toBe('');
    expect(await talk.start('compact')).toContain(`user: ${question}`);
    expect(await talk.say(question)).toContain('"fallback": "EUR"');
    expect((await checkout(question)).prompt).toContain('"fallback": "EUR"');
  });

  it('is recalled in a new worktree, and work on another branch is labelled', async () => {
    await conversation(project, 'on main').reply('The release notes are still to do.');
    const tree = join(scratchDir(), 'tree');
    git(project.root, 'worktree', 'add', '-b', 'coupons', tree);
    const talk = conversation(project, 'elsewhere', { cwd: tree });
    expect(await talk.start()).toMatch(/on branch main[^]*release notes/);
    await talk.edit('src/coupon.ts', 'discount()');
    expect(project.events('file.edit.applied').at(-1).payload).toMatchObject({
      path: 'src/coupon.ts',
      git_branch: 'coupons',
    });
    expect(existsSync(join(tree, '.eventloom'))).toBe(false);
    const told = await conversation(project, 'back').start();
    expect(told).toMatch(/tool \(on branch coupons\): modified src\/coupon\.ts/);
    expect(await conversation(project, 'there', { cwd: tree }).start()).toContain('src/coupon.ts');
  });

  it('is recalled after the folder is renamed, and after git clean', async () => {
    renameSync(project.root, (project.root = join(dirname(project.root), 'renamed')));
    expect(await conversation(project, 'moved').start()).toContain('never deploy on Fridays');

    const before = project.events().length;
    git(project.root, 'clean', '-fdx');
    const talk = conversation(project, 'cleaned');
    await talk.passes('ls');
    expect(talk.stderr).toContain('was restored');
    expect(project.events()).toHaveLength(before + 1);
    expect(await talk.start()).toContain('never deploy on Fridays');
  });

  it('shows a rule until it is invalidated', async () => {
    await project.json(['memory', 'invalidate', 'never deploy on Fridays']);
    expect(await conversation(project, 'last').start()).not.toContain('Fridays');
  });

  it('does nothing in another project, even one that has a memory', async () => {
    const other = newProject({ home: project.home });
    const talk = conversation(other, 'stranger');
    await talk.say('Remember: nothing');
    expect(readdirSync(other.root).sort()).toEqual(['.git', 'src']);
    expect(existsSync(join(other.root, '.git/zaxy'))).toBe(false);
    cpSync(join(project.root, '.eventloom'), join(other.root, '.eventloom'), { recursive: true });
    expect(await talk.start()).toBe('');
  });
});

it('follows a project that has Zaxy in its node_modules when it is renamed', async () => {
  const project = newProject({ isRepository: false });
  const installed = join(project.root, 'node_modules/@zaxy/cli');
  for (const part of ['bin', 'dist', 'assets', 'package.json'])
    cpSync(join(BUILT_CLI, '../..', part), join(installed, part), { recursive: true });
  symlinkSync(
    join(repositoryRoot, 'node_modules/koffi'),
    join(project.root, 'node_modules/koffi'),
    'junction',
  );
  const bin = () => ({ bin: join(project.root, 'node_modules/@zaxy/cli/bin/zaxy.js') });
  await project.json(['init', '--preset', 'local-claude'], bin());
  await conversation(project, 'one').say('Remember: use tabs');

  renameSync(project.root, (project.root = join(dirname(project.root), 'renamed')));
  expect(await conversation(project, 'two').start()).toContain('use tabs');
  const { checks } = await project.json(['doctor'], bin());
  expect(checks.filter(({ status }) => status !== 'ok')).toEqual([]);
});

it('restores the log under a running server, without init', async () => {
  const project = newProject();
  const { call, close } = await connectMcp({ cwd: project.root, env: project.env });
  const note = (text) =>
    call('memory_append', { event_type: 'note.added', actor: 'user', payload: { key: text } });
  try {
    await note('first');
    git(project.root, 'clean', '-fdx');
    expect(await note('second')).toMatchObject({
      seq: 2,
      warnings: [expect.stringContaining('was restored')],
    });
    expect(git(project.root, 'status', '--porcelain')).toBe('');
  } finally {
    await close();
  }
});

it("takes Codex's commands from its rollout, in order, when a hook has no exit status", async () => {
  const project = await connected('local-codex');
  const rollout = join(project.home, 'rollout.jsonl');
  const records = [{ type: 'session_meta', payload: { id: 'thread', cwd: project.root } }];
  const talk = conversation(project, 'thread', { client: 'codex', transcript_path: rollout });
  const write = (type, payload) => {
    records.push({ type, payload });
    put(rollout, jsonLines(records));
  };
  async function command(call_id, code) {
    const tool = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_response: 'output' };
    write('response_item', {
      type: 'function_call',
      name: 'exec_command',
      call_id,
      arguments: '{"cmd":"make"}',
    });
    await talk.fire('PostToolUse', { ...tool, tool_use_id: call_id });
    const output = `Process exited with code ${code}\nOutput:\noutput`;
    write('response_item', { type: 'function_call_output', call_id, output });
  }

  await talk.say('Fix the build');
  write('event_msg', { type: 'user_message', message: 'Fix the build' });
  await command('call_1', 2);
  await talk.fire('PostToolUse', {
    tool_name: 'apply_patch',
    tool_use_id: 'call_2',
    tool_input: { command: '*** Begin Patch\n*** Add File: Makefile\n+all:\n*** End Patch' },
    tool_response: 'Success. Updated the following files:\nA Makefile',
  });
  await command('call_3', 0);
  write('event_msg', { type: 'agent_message', message: 'Fixed.' });
  await talk.reply('Fixed.');

  const told = project.events().flatMap(({ payload: p }) => p.content ?? p.outcome ?? p.path ?? []);
  expect(told).toEqual(['Fix the build', 'failed', 'Makefile', 'passed', 'Fixed.']);

  const blind = conversation(project, 'blind', { client: 'codex', transcript_path: null });
  await blind.fire('PostToolUse', {
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
    tool_response: 'a',
  });
  expect(project.events().at(-1).payload).toMatchObject({ command: 'ls', outcome: 'unknown' });
});

it('exits with 0 whatever goes wrong, and leaves the failure for doctor', async () => {
  const project = await connected('local-claude', { isRepository: false });
  const failures = [
    [['hook', '--client', 'claude', '--nonsense'], 'Unknown option --nonsense'],
    [['hook'], '--client must be'],
    [['hook-event', 'command', '--command', 'ls'], 'needs --exit-code'],
    [['hook', '--client', 'claude'], 'not a JSON object'],
  ];
  for (const [args, message] of failures) {
    const result = await project.run(args, { input: '{"half' });
    expect(result).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining(message) });
  }
  const { checks } = await project.json(['doctor']);
  expect(checks.find(({ name }) => name === 'capture').message).toContain('not a JSON object');

  const empty = join(scratchDir(), 'empty');
  mkdirSync(empty);
  await project.run(['hook', '--client', 'claude'], { cwd: empty });
  expect(readdirSync(empty)).toEqual([]);
});

it('records any tool through hook-event, and a repeated call once', async () => {
  const project = newProject();
  const args = ['hook-event', 'command', '--command', 'make', '--exit-code', '-1', '--call-id=7'];
  const { events } = await project.json([...args, '--stderr', '--no rule']);
  expect(events).toMatchObject([{ payload: { exit_code: -1, stderr_excerpt: '--no rule' } }]);
  expect(await project.json(args)).toEqual({ events: [] });
  expect((await project.run(['hook-event', '--help'])).stdout).toContain('--exit-code');
});
