import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { connectMcp } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { conversation, git, newProject, put, readJson } from './agent.js';

const INIT = ['init', '--preset', 'local-claude', '--no-import'];
const RULE = 'feed the ibis first';

function folder(...parts) {
  mkdirSync(join(...parts), { recursive: true });
  return join(...parts);
}

const talkIn = (project, cwd) => conversation(project, crypto.randomUUID(), { cwd });

it.each(['.bare', 'shop.git'])('joins the worktrees of a bare clone in %s', async (bare) => {
  const project = newProject();
  const outer = scratchDir();
  git(outer, 'init');
  const top = folder(outer, 'code');
  git(top, 'clone', '--bare', project.root, bare);
  if (bare === '.bare') put(join(top, '.git'), 'gitdir: ./.bare\n');
  const [main, fix] = ['main', 'fix'].map((name) => join(top, name));
  git(join(top, bare), 'worktree', 'add', main, 'main');
  await project.json(INIT, { cwd: main });
  git(main, 'worktree', 'add', fix);

  await talkIn(project, fix).say(`Remember: ${RULE}`);
  expect(await talkIn(project, main).start()).toContain(RULE);
  const entry = readJson(join(main, '.mcp.json')).mcpServers.zaxy;
  const { call, close } = await connectMcp({ cwd: fix, env: project.env, entry });
  expect((await call('memory_bootstrap').finally(close)).prompt).toContain(RULE);
  expect(existsSync(join(outer, '.git/zaxy'))).toBe(false);

  await project.json(['uninstall', '--purge'], { cwd: fix });
  expect(git(main, 'status', '--porcelain', '--ignored')).toBe('');
  expect(await talkIn(project, main).start()).toBe('');
});

it('remembers work in a submodule or through a link, under the paths of the project', async () => {
  const project = newProject();
  const { root } = project;
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', newProject().root, 'lib');
  const link = join(scratchDir(), 'link');
  symlinkSync(join(root, 'src'), link, 'junction');
  await project.json(INIT);

  await talkIn(project, join(root, 'lib')).say(`Remember: ${RULE}`);
  await talkIn(project, join(root, 'lib')).edit('src/auth/token.ts', '90');
  expect(await talkIn(project, link).start()).toContain(RULE);
  await talkIn(project, link).edit('auth/token.ts', '90');
  expect(project.events('file.edit.applied').map(({ payload }) => payload.path)).toEqual([
    'lib/src/auth/token.ts',
    'src/auth/token.ts',
  ]);
  expect(existsSync(join(root, 'lib/.eventloom'))).toBe(false);

  const { stderr } = await project.run(['uninstall', '--purge'], { cwd: join(root, 'lib') });
  expect(stderr).toContain('no memory of its own');
  expect(await talkIn(project, root).start()).toContain(RULE);
});

it.each(['user', 'local'])('keeps projects out of a home folder with %s hooks', async (scope) => {
  const project = newProject({ isRepository: false });
  const [home, first, second] = ['', 'a', 'b'].map((name) => folder(project.home, name));
  const { notes } = await project.json([...INIT, '--hook-scope', scope], { cwd: home });
  expect(notes.join()).toContain('alone');
  await talkIn(project, home).say('Remember: water the fern');
  await project.json(INIT, { cwd: first });
  await talkIn(project, first).say(`Remember: ${RULE}`);

  expect(await talkIn(project, first).start()).toMatch(/^(?![^]*fern)[^]*ibis/);
  expect(await talkIn(project, home).start()).toMatch(/^(?![^]*ibis)[^]*fern/);
  expect(await talkIn(project, second).start()).toBe('');
  expect(readdirSync(second)).toEqual([]);
});

it('shares nothing through an empty .git folder, and writes nothing in it', async () => {
  const project = newProject({ isRepository: false });
  const [marker, first, second] = ['.git', 'a', 'b'].map((name) => folder(project.root, name));
  for (const cwd of [first, second]) await project.json(INIT, { cwd });
  await talkIn(project, first).say(`Remember: ${RULE}`);
  expect(await talkIn(project, first).start()).toContain(RULE);
  expect(await talkIn(project, second).start()).not.toContain(RULE);
  expect(readdirSync(marker)).toEqual([]);
});

it('records both ends of a 55 MB output with a 192 MB heap', async () => {
  const project = newProject();
  await project.json(INIT);
  project.env.NODE_OPTIONS = '--max-old-space-size=192';
  const talk = conversation(project, 'large');
  await talk.passes('make', `began\n${'line of build output 12345 ok\n'.repeat(1.83e6)}ended`);
  expect(talk.stderr).toBe('');
  expect(JSON.stringify(project.events('command.completed'))).toMatch(/make.*began.*ended/);
});
