import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { cliJson, runCli, spawnCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';

const env = { PROJECTION_BACKEND: 'builtin' };
const ESCAPES = '\u001b]0;title\u0007\u009b2J\r\nSeal:  forged';
const decision = (text, rest) => ({
  type: 'decision.made',
  actor: 'ana',
  payload: { decision: text, ...rest },
});

async function workspace() {
  const cwd = scratchDir();
  const log = new FileLog(join(cwd, '.eventloom'), 'shop-default');
  await log.append([
    decision('Use Redis'),
    decision(`Use Valkey ${ESCAPES}`, { supersedes: 'Use Redis' }),
  ]);
  return { where: { cwd, env }, log };
}

describe('the history commands', () => {
  it.each([
    ['memory show e2', 'Ends:  e1#'],
    ['memory log --type decision --text valkey', 'decision.made (ana) Use Valkey'],
    ['memory diff 1..HEAD', '1 event; 0 facts added, 1 changed, 0 retired.'],
    ['memory blame use redis', 'superseded by e2#'],
    ['memory forget e2 --dry-run', 'This would erase 1 event'],
    ['export --format markdown', '## Decision'],
  ])('%s shows stored text as text', async (command, expected) => {
    const { code, stdout } = await runCli(command.split(' '), (await workspace()).where);
    expect([code, stdout]).toEqual([0, expect.stringContaining(expected)]);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|^Seal: +forged/mu);
  });

  it('follows the log', async () => {
    const { where, log } = await workspace();
    const child = spawnCli(['memory', 'log', '--follow', '--json', '--text', 'kafka'], where);
    onTestFinished(() => void child.kill());
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    for (const name of ['Kafka 1', 'Kafka 2']) {
      await log.append([decision('Other'), decision(name)]);
      await vi.waitFor(() => expect(output).toContain(name), { timeout: 20_000 });
    }
    expect(
      output
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).seq),
    ).toEqual([4, 6]);
  });

  it('restores an export elsewhere, with its refs', async () => {
    const { where, log } = await workspace();
    await cliJson(['memory', 'ref', 'v1', 'e1'], where);
    const { path } = await cliJson(['export', 'shop.zaxy'], where);
    const elsewhere = { cwd: scratchDir(), env };
    expect(await cliJson(['import', path], elsewhere)).toMatchObject({
      session_id: 'shop-default',
      imported: 3,
    });
    expect(readFileSync(join(elsewhere.cwd, '.eventloom/shop-default.jsonl'))).toEqual(
      readFileSync(log.location),
    );
    const { prompt } = await cliJson(['memory', 'checkout', 'Redis', '--ref', 'v1'], elsewhere);
    expect(prompt).toContain('Use Redis');
    const named = { cwd: scratchDir(), env: { ...env, ZAXY_NAMESPACE: 'team' } };
    expect((await cliJson(['import', path], named)).session_id).toBe('team');
  });

  it('says when a bundle went into a session that the project does not use', async () => {
    const { path } = await cliJson(['export', 'shop.zaxy'], (await workspace()).where);
    const elsewhere = { cwd: scratchDir(), env };
    await cliJson(['init', '--domain', 'other'], elsewhere);
    expect((await runCli(['import', path], elsewhere)).stderr).toContain(
      '`zaxy init --session-id shop-default`',
    );
    await cliJson(['init', '--session-id', 'shop-default'], elsewhere);
    expect((await cliJson(['memory', 'checkout', 'Redis'], elsewhere)).session_id).toBe(
      'shop-default',
    );
    expect((await runCli(['import', path], elsewhere)).stderr).toBe('');
  });

  it.each(['CLAUDE.md', 'chats.jsonl'])(
    "exports over the user's %s only by force",
    async (name) => {
      const { where } = await workspace();
      const path = join(where.cwd, name);
      writeFileSync(path, 'Mine');
      expect((await runCli(['export', name], where)).code).toBe(2);
      expect(readFileSync(path, 'utf8')).toBe('Mine');
      for (const flags of [['--force'], []]) await cliJson(['export', name, ...flags], where);
      expect(readFileSync(path, 'utf8')).toContain('shop-default');
    },
  );

  it('points from a git verb to its command', async () => {
    expect(await runCli(['log'], { cwd: scratchDir() })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Use `zaxy memory log`.'),
    });
  });

  it.each(['bootstrap', 'capabilities'])('runs %s on another workspace', async (command) => {
    const { where } = await workspace();
    const args = ['memory', command, '--workspace-root', where.cwd];
    expect((await cliJson(args, { cwd: scratchDir(), env })).session_id).toBe('shop-default');
  });
});
