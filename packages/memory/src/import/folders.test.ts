import { execFileSync } from 'node:child_process';
import fs, { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

const git = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' });

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

const notes = (...names) => Object.fromEntries(names.map((name) => [name, 'The heron flies.']));

async function project(files, options = {}) {
  const cwd = options.cwd ?? scratchDir('shop');
  git(cwd, 'init');
  write(cwd, files);
  const workspace = await openWorkspace({ ...options, cwd });
  const listed = (entries) => entries.map(({ path, reason }) => `${relative(cwd, path)} ${reason}`);
  return {
    ...workspace,
    async load(...paths) {
      const report = await workspace.session.import(paths);
      return { ...report, retired: listed(report.retired), passedOver: listed(report.passed_over) };
    },
    /** The documents that speak of the heron. */
    async current(asOf) {
      const { items } = await workspace.session.query('heron', { limit: 50, asOf });
      return items.map(({ entity_name: name }) => name.replace(/:[^:]*$/, '')).sort();
    },
  };
}

/** A time between what came before and what comes next. */
async function moment() {
  await sleep(3);
  const time = new Date().toISOString();
  await sleep(3);
  return time;
}

function stubEnv(name, value) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe('importing a folder again', () => {
  it('retires what was deleted, renamed or emptied there, until it comes back', async () => {
    const all = ['docs-old/x.md', 'docs/a.md', 'docs/b.md', 'docs/c.md', 'docs/sub/d.md'];
    const { cwd, load, session, current } = await project(notes(...all));
    await load('.');
    const before = await moment();
    for (const name of ['docs/a.md', 'docs/sub', 'docs-old'])
      rmSync(join(cwd, name), { recursive: true });
    renameSync(join(cwd, 'docs/b.md'), join(cwd, 'docs/e.md'));
    write(cwd, { 'docs/c.md': '\n' });

    expect((await load('docs')).retired).toEqual([
      'docs/c.md emptied',
      ...['docs/a.md deleted', 'docs/b.md deleted', 'docs/sub/d.md deleted'],
    ]);
    expect(JSON.stringify(await session.log())).toContain('docs/a.md is retired');
    expect(await current()).toEqual(['docs-old/x.md', 'docs/e.md']);
    expect(await current(before)).toEqual(all);
    rmSync(join(cwd, 'docs/c.md'));
    expect(await load('docs')).toMatchObject({ imported: 0, retired: [] });

    const absent = await moment();
    write(cwd, notes('docs/a.md'));
    await load('docs');
    expect(await current()).toContain('docs/a.md');
    expect(await current(absent)).not.toContain('docs/a.md');
  });

  it('retires what is now ignored, but not what was imported by name', async () => {
    const named = ['.notes/a.md', 'drafts/a.md', 'local/a.md', 'scratch.md'];
    const files = { ...notes(...named, 'build/a.md', 'hr/a.md'), 'local/.gitkeep': '' };
    const { cwd, load, current } = await project(files);
    write(cwd, { '.gitignore': 'drafts/\nscratch.md\nlocal/*\n!.gitkeep\n' });
    await load('.', '.notes', 'drafts', 'local', 'scratch.md');
    write(cwd, { 'build/.gitignore': '*' });
    const later = await project({}, { cwd, settings: { ZAXY_IGNORED_PATHS: 'hr/' } });
    expect((await later.load('.')).retired).toEqual(['build/a.md ignored', 'hr/a.md ignored']);
    expect(await current()).toEqual(named);
    rmSync(join(cwd, 'drafts/a.md'));
    expect((await later.load('.')).retired).toEqual(['drafts/a.md deleted']);
  });

  it('leaves alone a linked file, one that cannot be imported now, and what an agent recorded', async () => {
    const { cwd, load, append, current } = await project(notes('docs/a.md', 'other/b.md'));
    symlinkSync(join(cwd, 'other'), join(cwd, 'docs/link'), 'junction');
    await load('docs', 'docs/link');
    await append('document.indexed', { path: 'docs/own.md', content: 'heron', sha256: 'a' });
    write(cwd, { 'docs/a.md': Buffer.from([0x89, 0x50, 0, 0]) });
    expect((await load('docs')).retired).toEqual([]);
    expect(await current()).toEqual(['docs/a.md', 'docs/link/b.md', 'docs/own.md']);
  });

  it('goes on past a missing or unreadable folder, and retires nothing of it', async () => {
    const { cwd, load, current } = await project(notes('docs/locked/a.md', 'gone/b.md'));
    await load('docs', 'gone');
    rmSync(join(cwd, 'gone'), { recursive: true });
    write(cwd, notes('docs/new.md'));
    // Permissions do not stop root.
    const { readdirSync } = fs;
    const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((path, options) => {
      if (path !== join(cwd, 'docs/locked')) return readdirSync(path, options);
      throw Object.assign(new Error('denied'), { code: 'EACCES', errno: -13, syscall: 'scandir' });
    });
    syncBuiltinESMExports();
    onTestFinished(() => (spy.mockRestore(), syncBuiltinESMExports()));

    const unreadable = [join(cwd, 'gone'), join(cwd, 'docs/locked')];
    expect(await load('gone', 'docs')).toMatchObject({ imported: 1, retired: [], unreadable });
    await expect(load('gone')).rejects.toMatchObject({ code: 'unreadable_file' });
    expect(await current()).toEqual(['docs/locked/a.md', 'docs/new.md', 'gone/b.md']);
  });

  it('keeps a document retired when its path is erased', async () => {
    const { cwd, load, session, current } = await project(notes('docs/a.md', 'docs/b.md'));
    await load('docs');
    rmSync(join(cwd, 'docs/a.md'));
    await load('docs');
    await session.forget({ matching: 'docs/a.md' });
    write(cwd, { 'docs/a.md': 'Another heron.' });
    await load('docs');
    rmSync(join(cwd, 'docs/a.md'));
    expect((await load('docs')).retired).toEqual(['docs/a.md deleted']);
    expect(await current()).toEqual(['docs/b.md']);
  });

  it('keeps every piece of a very long line current', async () => {
    const line = `A heron. ${'Some words. '.repeat(600)}An egret.`;
    const { load, contents } = await project({ 'a.txt': line });
    await load('.');
    for (const word of ['heron', 'egret']) expect((await contents(word))[0]).toContain(word);
  });
});

describe('what a folder import passes over', () => {
  it('is what git ignores, by every source of rules, and hidden folders', async () => {
    const kept = ['docs/a.md', 'docs/tracked.tmp.md', 'lib/b.tmp.md', 'new/deep/kept.md'];
    const others = ['.trash/a.md', 'a.tmp.md', 'docs/own é*.md', 'global.md', 'lib/out/a.md'];
    const { cwd, load, current } = await project({
      ...notes(...kept, ...others, 'new/deep/c.tmp.md', 'node_modules/a.md', 'private.md'),
      '.gitignore': '*.tmp.md\r\n\r\n',
      'docs/.gitignore': 'own*',
      'lib/.gitignore': 'out/',
    });
    write(cwd, { '.git/info/exclude': 'private.md', '.git/excludes': 'global.md' });
    git(cwd, 'config', 'core.excludesFile', join(cwd, '.git/excludes'));
    git(cwd, 'add', '-f', 'docs/tracked.tmp.md');
    git(join(cwd, 'lib'), 'init');
    // As in a hook that git runs.
    stubEnv('GIT_DIR', '.git');
    expect((await load('.')).passedOver).toEqual([
      '.trash hidden',
      ...['a.tmp.md', 'docs/own é*.md', 'global.md', 'lib/out', 'new/deep/c.tmp.md']
        .concat('node_modules', 'private.md')
        .map((name) => `${name} ignored`),
    ]);
    expect(await current()).toEqual(kept);
  });

  it('follows the rules from a subfolder, unless they ignore that folder', async () => {
    const files = notes('out/deep/a.md', 'out/deep/.trash/b.md', 'new/only/c.tmp.md');
    const { load, current } = await project({ ...files, '.gitignore': 'out\n*.tmp.md' });
    expect(await load('out/deep', 'new/only')).toMatchObject({
      passedOver: ['out/deep/.trash hidden', 'new/only/c.tmp.md ignored'],
      warnings: [],
    });
    expect(await current()).toEqual(['out/deep/a.md']);
  });

  it('warns when git cannot say', async () => {
    const { cwd, load } = await project(notes('a.md'));
    write(cwd, { '.git/config': '[broken' });
    expect((await load('.')).warnings).toEqual([expect.stringContaining('Git could not say')]);
  });

  const ID = '7d1c2a90-3b44-4e1f-9c55-0a1b2c3d4e5f';
  const transcript = (uuid) =>
    JSON.stringify({ type: 'user', uuid, sessionId: 's', message: { content: 'Hello' } });

  it.each([
    ['copy', 'copy/s/tool-results/a.txt'],
    ['copy/s', 'copy/s/tool-results/a.txt'],
    ['copy/s/tool-results', 'copy/s/tool-results/a.txt'],
    ['copy/s/tool-results/a.txt', 'copy/s/tool-results/a.txt'],
    ['copy', 'copy/s/session-memory/summary.md'],
    ['copy', 'copy/expired/tool-results/a.txt'],
    ['alone', `alone/${ID}/tool-results/a.txt`],
    ['.claude', '.claude/paste-cache/a.txt'],
    ['.claude', '.claude/projects/shop/s/tool-results/a.txt'],
    ['.codex', '.codex/sessions/2026/03/14/a.txt'],
    ['.gemini', '.gemini/tmp/shop/tool-outputs/session-1/a.txt'],
    ['.cursor', '.cursor/projects/shop/terminals/1.txt'],
  ])("takes no client's side file from %s: %s", async (named, side) => {
    const { load, current } = await project({});
    write(homedir(), { 'copy/s.jsonl': transcript('u1'), ...notes(side) });
    onTestFinished(() => rmSync(join(homedir(), side)));
    expect((await load(join(homedir(), named))).passedOver).toContainEqual(
      expect.stringMatching(/ side_file$/),
    );
    expect(await current()).toEqual([]);
  });

  it("takes subagents' transcripts, an agent's notes, and a project's folder of the same name", async () => {
    const kept = ['app/docs/tool-results/a.txt', 'saved/p/memory/MEMORY.md'];
    const { load, current, contents } = await project({
      ...notes(...kept),
      'saved/p/s.jsonl': transcript('u1'),
      'saved/p/s/subagents/agent-1.jsonl': transcript('u2').replace('Hello', 'Egret'),
    });
    expect((await load('.')).passedOver).toEqual([]);
    expect([await current(), (await contents('egret'))[0]]).toEqual([kept, 'Egret']);
  });
});

describe("a note's date", () => {
  const note = (date, text) => `---\ndate: ${date}\n---\n${text}`;

  it('is shown, and answers a question about that time', async () => {
    const { cwd, load, session, current } = await project({
      '2025-03-14.md': 'We discussed the heron.',
      'b.md': note('2025-07-02', 'We discussed the heron.'),
    });
    await load('.');
    write(cwd, { '2025-03-14.md': 'We discussed the heron and much else, at length.' });
    await load('.');
    const first = async (question) => (await session.query(question)).items[0].date;
    expect(await first('What did we discuss in March 2025?')).toBe('2025-03-14');
    expect(await first('What did we discuss in July 2025?')).toBe('2025-07-02');
    expect((await session.checkout('heron')).prompt).toMatch(/- 2025-03-14 document: .*at length/);
    expect(await current('2025-05-01')).toEqual(['2025-03-14.md']);
  });

  it.each([
    ['2025-03-14', '2025-03-14'],
    ['2025-03-14', '2024-01-01'],
    ['2999-01-01', '2025-03-14'],
    ['2025-03-14', '2999-01-01'],
    ['none', '2025-03-14'],
    ['2025-03-14', 'none'],
  ])('of %s gives way to a revision of %s', async (first, second) => {
    const { cwd, load, contents } = await project({ 'a.md': note(first, 'One heron.') });
    await load('.');
    const before = await moment();
    expect(await contents('heron')).toEqual([expect.stringContaining('One')]);
    write(cwd, { 'a.md': note(second, 'Two herons.') });
    await load('.');
    expect(await contents('heron')).toEqual([expect.stringContaining('Two')]);
    expect((await contents('heron', { asOf: before })).join()).not.toContain('Two');
    expect((await load('.')).imported).toBe(0);
  });
});

it('knows a document as one from a worktree and through a link', async () => {
  const { cwd, load, current } = await project(notes('docs/a.md', 'docs/b.md', 'docs/c.md'));
  git(cwd, 'add', 'docs');
  git(cwd, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Docs');
  const [tree, link] = [join(scratchDir(), 'tree'), join(scratchDir(), 'link')];
  git(cwd, 'worktree', 'add', tree);
  symlinkSync(cwd, link, 'junction');
  await load('docs');

  rmSync(join(cwd, 'docs/a.md'));
  expect(await load(join(link, 'docs'))).toMatchObject({
    imported: 0,
    retired: ['docs/a.md deleted'],
  });
  for (const name of ['a', 'b']) rmSync(join(tree, `docs/${name}.md`));
  const { session } = await openWorkspace({ cwd: tree });
  expect(await session.import(['docs'])).toMatchObject({
    imported: 0,
    retired: [{ path: join(tree, 'docs/b.md') }],
  });
  expect(await current()).toEqual(['docs/c.md']);
});
