import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { openSession } from '../../test/workspace.js';

afterEach(() => vi.useRealTimers());

describe('checkout at a ref', () => {
  it('answers as it did then, whatever was learned since', async () => {
    const { session, decide, say } = await openSession();
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-03-01T10:00:00Z') });
    const redis = await decide('Use Redis for the cache');
    await decide('Freeze cache deploys', { valid_to: '2026-03-05' });
    const turn = await say('Ana said that the cache is warm by noon', { conversation: 'chat' });
    const question = 'what did Ana say about the cache?';
    const then = await session.checkout(question, { detail: true });
    await session.setRef('v1');

    vi.setSystemTime(new Date('2026-04-01T10:00:00Z'));
    await session.feedback({ citation: turn.citation, feedback: 'irrelevant' });
    await decide('Use Valkey for the cache', { supersedes: redis.citation });
    await say('the cache was cold', {
      conversation: 'chat',
      observed_at: '2026-02-01',
      speaker: 'Ana',
    });
    await session.invalidate({ citation: turn.citation, invalidAt: '2026-02-01' });

    const { ref, ...atRef } = await session.checkout(question, { detail: true, ref: 'v1' });
    expect(ref).toMatchObject({ name: 'refs/tags/v1', target_seq: 4 });
    expect(atRef.prompt).toContain('Freeze cache deploys');
    expect(atRef).toEqual(then);
    expect((await session.checkout(question)).prompt).not.toContain('Redis');
  });

  it('knows nothing before the first event, and refuses an unknown ref', async () => {
    const { session, decide } = await openSession();
    await decide('Use Redis');
    expect((await session.checkout('Redis', { ref: '2020-01-01' })).prompt).not.toContain('Redis');
    await expect(session.checkout('Redis', { ref: 'v9' })).rejects.toThrow('No ref is named');
  });
});

describe('file hashes', () => {
  const isStale = async (session) =>
    (await session.checkout('tokens')).prompt.includes('may be stale');

  it('marks a fact while its file differs or is gone', async () => {
    const { session, decide, cwd } = await openSession();
    const path = join(cwd, 'token.ts');
    writeFileSync(path, 'one');
    await decide('Sign tokens there', { files: [path] });
    expect(await isStale(session)).toBe(false);
    writeFileSync(path, 'two');
    expect(await isStale(session)).toBe(true);
    expect((await session.bootstrap()).prompt).toContain('may be stale');
    writeFileSync(path, 'one');
    expect(await isStale(session)).toBe(false);
    rmSync(path);
    expect(await isStale(session)).toBe(true);
  });

  it.each([{ key: 'auth.ts' }, { key: 'auth', metadata: { files: ['auth.ts'] } }])(
    'marks the note %j until it is added again',
    async (named) => {
      const { session, cwd } = await openSession();
      const note = { ...named, body: 'It signs the tokens' };
      writeFileSync(join(cwd, 'auth.ts'), 'one');
      await session.notes.add(note);
      expect((await session.notes.add(note)).status).toBe('unchanged');
      writeFileSync(join(cwd, 'auth.ts'), 'two');
      expect(await isStale(session)).toBe(true);
      await session.notes.add(note);
      expect(await isStale(session)).toBe(false);
    },
  );

  it('hashes only regular files of bounded size inside the workspace', async () => {
    const { session, decide, cwd } = await openSession();
    const outside = join(scratchDir(), 'outside.txt');
    writeFileSync(outside, 'private');
    symlinkSync(outside, join(cwd, 'link'));
    mkdirSync(join(cwd, 'folder'));
    if (process.platform !== 'win32') execFileSync('mkfifo', [join(cwd, 'pipe')]);
    writeFileSync(join(cwd, 'large'), Buffer.alloc((8 << 20) + 1));
    const files = [outside, 'link', 'folder', 'pipe', 'large', 'missing', 'nul\0'];
    const { citation } = await decide('Sign tokens there', { files });
    expect((await session.resolve(citation)).payload.file_hashes).toBeUndefined();
  });

  it.each(['../second', '.trees/second'])('judges by the files of the worktree %s', async (way) => {
    const cwd = join(scratchDir(), 'main');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'auth.ts'), 'one');
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd,
      });
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'Start');
    git('worktree', 'add', '-q', way);
    const [main, second] = [await openSession({ cwd }), await openSession({ cwd: join(cwd, way) })];
    await second.decide('Sign tokens there', { files: [join(second.cwd, 'auth.ts')] });
    expect(await isStale(main.session)).toBe(false);
    writeFileSync(join(second.cwd, 'auth.ts'), 'two');
    expect([await isStale(main.session), await isStale(second.session)]).toEqual([false, true]);
  });
});
