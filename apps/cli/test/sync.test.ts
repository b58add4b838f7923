import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { codeBlocks } from '@zaxy/tools/examples';
import { scratchDatabase } from '@zaxy/tools/postgres';
import { ownServer } from '@zaxy/tools/servers';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, expect, it, vi } from 'vitest';
import { conversation, git, put } from './agent.js';
import { packedCli } from './packed-cli.js';

const bin = join(packedCli(), 'bin', 'zaxy.js');
const server = await ownServer('postgres');
afterAll(() => server?.close());

function newRemote() {
  const remote = scratchDir('remote');
  git(remote, 'init', '--bare');
  return remote;
}

/** A clone on a machine of its own. */
function newMachine(remote, author, more = {}) {
  const [home, folder] = [scratchDir('home'), join(scratchDir(), author.toLowerCase())];
  git(home, 'clone', remote, folder);
  put(join(home, '.gitconfig'), `[user]\n\tname = ${author}\n`);
  const env = { HOME: home, USERPROFILE: home, PROJECTION_BACKEND: 'builtin', ...more.env };
  const options = { cwd: folder, env, ...(!more.env && { bin }) };
  const json = (...args) => cliJson(args, options);
  return {
    root: folder,
    home,
    env,
    json,
    run: (args, extra = {}) =>
      runCli(args, { ...options, ...extra, env: { ...env, ...extra.env } }),
    decide: (decision, more = {}) =>
      json('memory', 'append', 'decision.made', JSON.stringify({ decision, ...more })),
    facts: async () =>
      (await json('export', '--format', 'markdown')).facts.map(({ text }) => text).sort(),
  };
}

const refsOf = (remote) =>
  git(remote, 'for-each-ref', '--format=%(refname)', 'refs/zaxy').split('\n').filter(Boolean);
const publishedOn = (remote) =>
  refsOf(remote)
    .map((ref) => git(remote, 'grep', '-h', '', ref))
    .join('');
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 300 });

function script(folder, name, body) {
  chmodSync(put(join(folder, name), `#!/bin/sh\n${body}\n`), 0o755);
  return { PATH: `${folder}${delimiter}${process.env.PATH}` };
}

it('does what the worked example says', () => {
  const [remote, cwd] = [newRemote(), scratchDir()];
  for (const author of ['Alice', 'Bob']) {
    git(cwd, 'clone', remote, author.toLowerCase());
    git(join(cwd, author.toLowerCase()), 'config', 'user.name', author);
  }
  const env = {
    ...process.env,
    ...script(scratchDir(), 'zaxy', `exec "${process.execPath}" "${bin}" "$@"`),
  };
  const sh = (code, folder) =>
    execFileSync('sh', ['-ec', code], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  const [disagree, settle] = codeBlocks('sync.md', 'sh');
  const timeless = (text) => text.replace(/\d{4}-\d\d-\d\d|#\w{4}/g, '');
  expect(timeless(sh(disagree, cwd))).toContain(timeless(codeBlocks('sync.md', 'text')[0]));
  const blamed = sh(settle, join(cwd, 'alice'));
  expect(blamed).toMatch(/Use Valkey\n.*\n +invalidated by \S+ \(memory\.invalidated, Alice\)/);
  expect(blamed).toMatch(
    /\(from Alice\) decision: Use SQLite\n +asserted by Alice .*\n +current, from [^,]+\n/,
  );
});

it("gives each of two clones the other's decisions after a week apart, through real hooks", async () => {
  const remote = newRemote();
  const [alice, bob] = [newMachine(remote, 'Alice'), newMachine(remote, 'Bob')];
  expect((await alice.run(['init', '--preset', 'local-claude'])).stdout).not.toContain(
    'shares memory',
  );
  await alice.decide('Cache sessions in Redis');
  const declined = await alice.run(['sync'], { input: 'n\n' });
  expect([declined.code, refsOf(remote)]).toEqual([1, []]);
  expect(declined.stdout).toMatch(
    /decision\.made Cache sessions in Redis[^]*Anyone who can read that remote/,
  );
  expect((await alice.run(['sync'], { input: 'y\n' })).code).toBe(0);

  expect((await bob.run(['init', '--preset', 'local-codex'])).stdout).toMatch(
    /shares memory on origin \(1 replica\).*--trust all/,
  );
  expect(await bob.facts()).toEqual([]);
  await bob.json('sync', '--trust', 'all', '--yes');
  await alice.json('sync', '--trust', 'all');

  const week = [
    [alice, 'claude', 'Remember: never deploy on Fridays', 'Store uploads in S3'],
    [bob, 'codex', 'Remember: write commit messages in the imperative', 'Queue mail with pg-boss'],
    [
      alice,
      'claude',
      'the pelican migration is driving me mad',
      'Cache sessions in SQLite',
      'Cache sessions in Redis',
    ],
    [bob, 'codex', 'why is the walrus test flaky?', 'Seed every random test'],
  ];
  for (const [day, [machine, client, prompt, decision, supersedes]] of week.entries()) {
    const talk = conversation(machine, `day-${day}`, { client });
    await talk.start();
    await talk.say(prompt);
    await machine.decide(decision, { supersedes });
    await talk.reply('Done.');
  }

  for (const machine of [alice, bob]) await machine.json('sync', '--auto', 'on');
  const end = (machine, client) =>
    conversation(machine, 'last', { client }).fire('SessionEnd', { reason: 'exit' });
  await end(alice, 'claude');
  await eventually(() => expect(publishedOn(remote)).toContain('SQLite'));
  await end(bob, 'codex');
  await eventually(() => expect(publishedOn(remote)).toContain('pg-boss'));
  await end(alice, 'claude');
  await eventually(async () => expect(await alice.facts()).toContain('Queue mail with pg-boss'));

  const hers = await conversation(alice, 'monday').start();
  const his = await conversation(bob, 'monday', { client: 'codex' }).start();
  for (const line of [
    'rule (from Bob): write commit',
    'decision (from Bob): Queue mail',
    'decision (from Bob): Seed every',
  ])
    expect(hers).toContain(line);
  for (const line of [
    'rule (from Alice): never deploy',
    'decision (from Alice): Store uploads',
    'decision (from Alice): Cache sessions in SQLite',
  ])
    expect(his).toContain(line);
  expect(hers + his).not.toMatch(/in Redis/);
  expect(publishedOn(remote)).not.toMatch(/pelican|walrus/);

  for (const machine of [alice, bob]) await machine.json('sync', '--status');
  renameSync(remote, `${remote}-away`);
  expect(await conversation(alice, 'offline').start()).toContain('Queue mail');
  const syncCheck = async () =>
    JSON.parse((await alice.run(['doctor', '--json'])).stdout).checks.find(
      ({ name }) => name === 'sync',
    );
  await eventually(async () =>
    expect(await syncCheck()).toMatchObject({
      status: 'warning',
      message: expect.stringContaining('Git failed'),
    }),
  );
  renameSync(`${remote}-away`, remote);
  await alice.json('sync');
  expect((await syncCheck()).status).toBe('ok');
});

it('loses nothing and doubles nothing, after whichever git command it is killed', async () => {
  const remote = newRemote();
  const [alice, bob] = [newMachine(remote, 'Alice'), newMachine(remote, 'Bob')];
  await bob.decide('From Bob');
  const { replica: bobs } = await bob.json('sync', '--yes');
  await alice.decide('From Alice');
  const [tools, real] = [
    scratchDir(),
    execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim(),
  ];
  const mark = join(tools, 'killed');
  const env = script(
    tools,
    'git',
    `"${real}" "$@"; code=$?\ncase "$*" in *"$KILL_AFTER"*) touch "${mark}"; kill -9 $PPID;; esac\nexit $code`,
  );
  for (const command of ['init', 'fetch', 'cat-file', 'fast-import', 'push', 'update-ref']) {
    await alice.run(['sync', '--yes', '--trust', bobs], {
      env: { ...env, KILL_AFTER: `${command} ` },
    });
    expect(existsSync(mark), command).toBe(true);
    rmSync(mark);
  }
  await alice.decide('After the kills');
  const { replica, warnings } = await alice.json('sync', '--trust', bobs);
  await bob.json('sync', '--trust', replica);
  expect([warnings, refsOf(remote).length]).toEqual([[], 2]);
  for (const { root } of [alice, bob]) {
    const log = readFileSync(
      join(root, '.eventloom', `${root.split(/[\\/]/).at(-1)}-default.jsonl`),
      'utf8',
    );
    expect(log.match(/From \w+|After the kills/g).sort()).toEqual([
      'After the kills',
      'From Alice',
      'From Bob',
    ]);
  }
});

it('syncs personal memory to a remote of its own, and never with a project', async () => {
  const [remote, own] = [newRemote(), newRemote()];
  const [laptop, desktop] = [newMachine(remote, 'Alice'), newMachine(remote, 'Alice')];
  await laptop.json('init', '--preset', 'local-claude');
  await conversation(laptop, 'one').say('Remember everywhere: answer in British English');
  await laptop.decide('Use SQLite');
  await laptop.json('sync', '--all', '--yes');
  expect(publishedOn(remote)).toContain('Use SQLite');
  expect(publishedOn(remote)).not.toContain('British');

  expect((await laptop.run(['sync', '--global', '--yes'])).stderr).toContain(
    'no git remote named origin',
  );
  await laptop.json('sync', '--global', own, '--yes');
  await desktop.json('sync', '--global', own, '--trust', 'all');
  expect((await desktop.json('memory', 'bootstrap')).prompt).toContain(
    'rule (personal, from Alice): answer in British English',
  );
  expect(publishedOn(own)).not.toContain('SQLite');
  await laptop.json('memory', 'invalidate', '--global', 'answer in British English');
  for (const machine of [laptop, desktop]) await machine.json('sync', '--global');
  expect((await desktop.json('memory', 'bootstrap')).prompt).not.toContain('British');
});

it.skipIf(!server)('works with the log in PostgreSQL', async () => {
  const remote = newRemote();
  const alice = newMachine(remote, 'Alice', {
    env: { EVENTLOOM_URL: await scratchDatabase(server) },
  });
  const bob = newMachine(remote, 'Bob');
  const meet = async () => {
    for (const machine of [alice, bob, alice])
      await machine.json('sync', '--yes', '--trust', 'all');
  };
  await alice.decide('Use Redis');
  const { citation } = await bob.decide('Hire Zebulon');
  await meet();
  expect(await alice.facts()).toEqual(['Hire Zebulon', 'Use Redis']);
  await bob.decide('Use Valkey', { supersedes: 'Use Redis' });
  await bob.json('memory', 'forget', citation);
  await meet();
  expect(await alice.facts()).toEqual(['Use Valkey']);
  expect((await alice.run(['export', '-'])).stdout).not.toContain('Zebulon');
  expect((await alice.run(['verify'])).code).toBe(0);
});
