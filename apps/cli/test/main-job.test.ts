import { once } from 'node:events';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, connectMcp, runCli, spawnCli } from '@zaxy/tools/cli';
import { scratchDir, sharedPath } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';

const transcripts = sharedPath('samples/transcripts/claude');
const turn = (content) => `${JSON.stringify({ role: 'user', content })}\n`;

describe.each(['builtin', 'embedded'])('on the %s store', (backend) => {
  const workspace = () => ({ cwd: scratchDir(), env: { PROJECTION_BACKEND: backend } });

  it.skipIf(!transcripts)(
    'answers from real transcripts, with a citation that resolves',
    async () => {
      const where = workspace();
      await cliJson(['import', transcripts], where);
      const question = 'Which flags did we add to the explain command?';
      const { prompt, evidence, warnings } = await cliJson(['memory', 'checkout', question], where);
      expect(prompt).toContain('--checkpoint');
      expect(warnings).toEqual([]);
      const { entries } = await cliJson(['memory', 'log', '--limit', '1000'], where);
      expect(entries).toContainEqual(
        expect.objectContaining({ citation: evidence[0].citation, integrity_ok: true }),
      );
      const offTopic = await cliJson(
        ['memory', 'checkout', 'How long should sourdough proof?'],
        where,
      );
      expect(offTopic.quality.answerability).toBe('ask_user');
    },
  );

  it('reverses and invalidates over MCP, for good', async () => {
    const where = workspace();
    const { call, close } = await connectMcp(where);
    onTestFinished(close);
    const decide = (payload) =>
      call('memory_append', { event_type: 'decision.made', actor: 'assistant', payload });
    const promptFor = async (more) =>
      (await call('memory_checkout', { query: 'session cache', ...more })).prompt;
    await decide({ decision: 'Use Redis for the session cache', valid_from: '2025-01-01' });
    await decide({
      decision: 'Use SQLite for the session cache',
      supersedes: 'Use Redis for the session cache',
    });
    expect(await promptFor()).toMatch(/^(?![^]*Redis)[^]*SQLite/);
    expect(await promptFor({ temporal_filter: '2025-06-01' })).toMatch(/^(?![^]*SQLite)[^]*Redis/);

    await call('memory_invalidate', {
      entity_name: 'Use SQLite for the session cache',
      entity_type: 'decision',
    });
    const { graph } = await cliJson(['reproject', '--reset-projection'], where);
    expect(graph).toMatchObject({ backend, facts: 2, lag: 0, missing_links: 0 });
    expect(await promptFor()).not.toMatch(/SQLite|Redis/);
    expect((await call('memory_replay')).integrity.ok).toBe(true);
  });

  it('loses no acknowledged write to four servers, a CLI loop and kill -9', async () => {
    const where = workspace();
    const acknowledged = new Map();
    const serve = async (writer) => {
      const { call, close, pid } = await connectMcp(where);
      onTestFinished(close);
      for (let n = 0; n < 20; n++) {
        const decision = `marker w${writer}x${n}`;
        const writing = call('memory_append', {
          event_type: 'decision.made',
          actor: 'a',
          payload: { decision },
        });
        const isKilled = writer % 2 === 1 && n === 4 * writer;
        if (isKilled) setTimeout(() => process.kill(pid, 'SIGKILL'), writer);
        const reply = await (isKilled ? writing.catch(() => undefined) : writing);
        if (reply) acknowledged.set(reply.citation, decision);
        if (isKilled) return;
        const [, newest] = [...acknowledged].at(-1);
        expect((await call('memory_checkout', { query: newest })).prompt).toContain(newest);
      }
    };
    const loop = async () => {
      for (let n = 0; n < 4; n++) {
        const decision = `marker cli${n}`;
        const { citation } = await cliJson(
          ['memory', 'append', 'decision.made', JSON.stringify({ decision })],
          where,
        );
        acknowledged.set(citation, decision);
        expect((await cliJson(['memory', 'checkout', decision], where)).prompt).toContain(decision);
      }
    };
    await Promise.all([serve(0), serve(1), serve(2), serve(3), loop()]);

    expect((await cliJson(['verify'], where)).ok).toBe(true);
    const { entries } = await cliJson(['memory', 'log', '--limit', '1000'], where);
    expect(entries.map(({ citation, summary }) => [citation, summary])).toEqual(
      expect.arrayContaining([...acknowledged]),
    );
  });
});

describe('the command line', () => {
  it('imports a growing file once, and names its bad lines', async () => {
    const cwd = scratchDir();
    writeFileSync(join(cwd, 'chat.jsonl'), `${turn('yes')}not json\n${turn('no')}`);
    expect(await runCli(['import', 'chat.jsonl'], { cwd })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('line 2'),
    });
    appendFileSync(join(cwd, 'chat.jsonl'), turn('yes'));
    expect((await cliJson(['import', 'chat.jsonl'], { cwd })).imported).toBe(1);
    expect((await cliJson(['import', 'chat.jsonl'], { cwd })).imported).toBe(0);
    const { entries } = await cliJson(['memory', 'log'], { cwd });
    expect(entries.map(({ summary }) => summary)).toEqual(['yes', 'no', 'yes']);
  });

  it.each([
    [['memory', 'checkout'], 2],
    [['memory', 'checkout', 'a', '--max-tokens', 'many'], 2],
    [['memory', 'append', 'a.b', '{broken'], 2],
    [['memory', 'invalidate', 'nothing'], 1],
    [['import', 'missing.jsonl'], 1],
    [['verify'], 1],
  ])('exits from %j with %i, and only stderr', async (args, code) => {
    expect(await runCli(args, { cwd: scratchDir() })).toEqual({
      code,
      stdout: '',
      stderr: expect.stringContaining('error'),
    });
  });

  it('shows escape sequences instead of obeying them', async () => {
    const cwd = scratchDir();
    await cliJson(['memory', 'append', 'note.taken'], {
      cwd,
      input: JSON.stringify({ text: 'wipe \u001b[2J\u009b' }),
    });
    for (const args of [['log'], ['query', 'wipe'], ['checkout', 'wipe']]) {
      expect((await runCli(['memory', ...args], { cwd })).stdout).toMatch(
        /^(?:\P{Cc}|\n)*wipe(?:\P{Cc}|\n)*$/u,
      );
    }
  });

  it('ends the server when its client goes', async () => {
    const server = spawnCli(['serve'], { cwd: scratchDir() });
    server.stdin.end(
      `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'memory_bootstrap' } })}\n`,
    );
    const [[reply], [code]] = await Promise.all([
      once(server.stdout, 'data'),
      once(server, 'close'),
    ]);
    expect([JSON.parse(reply).id, code]).toEqual([1, 0]);
  });
});
