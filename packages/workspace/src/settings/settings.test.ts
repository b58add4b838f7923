import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureLogFolder } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { Settings } from './settings.js';

function project(files) {
  const root = join(scratchDir(), 'My Shop');
  for (const [name, text] of Object.entries({ 'src/a.ts': '', ...files })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd,
    stdio: 'pipe',
  });

function commitAll(root) {
  git(root, 'init');
  git(root, 'add', '.');
  git(root, 'commit', '-m', 'start');
}

it('takes flags, the environment, .env.local and .env, in that order', () => {
  const cwd = project({
    '.env': 'A=env-file\nB=env-file\nC=env-file\nD=env-file',
    '.env.local': '\ufeffA=local\r\n\r\nexport B="local"\r\nC=local # note\r\n',
  });
  const settings = new Settings({
    cwd,
    settings: { A: 'flag' },
    env: { A: 'env', B: 'env', C: '' },
  });
  expect(['A', 'B', 'C', 'D'].map(settings.get)).toEqual(['flag', 'env', 'local', 'env-file']);
});

it('reads a secret from its file, and fails when it cannot', () => {
  const cwd = project({ secret: 'swordfish\n' });
  expect(new Settings({ cwd, env: { NEO4J_PASSWORD_FILE: 'secret' } }).get('NEO4J_PASSWORD')).toBe(
    'swordfish',
  );
  expect(() =>
    new Settings({ cwd, env: { NEO4J_PASSWORD_FILE: 'gone' } }).get('NEO4J_PASSWORD'),
  ).toThrow(/Cannot read/);
});

it('finds one workspace from a subfolder and from a second worktree', () => {
  const root = project({});
  commitAll(root);
  const worktree = join(scratchDir(), 'feature');
  git(root, 'worktree', 'add', worktree);
  for (const cwd of [join(root, 'src'), join(worktree, 'src')]) {
    const settings = new Settings({ cwd });
    expect([settings.eventloomPath, settings.defaultSession()]).toEqual([
      join(root, '.eventloom'),
      'my-shop-default',
    ]);
  }
});

it("keeps a renamed folder's session", () => {
  expect(
    new Settings({ cwd: project({ '.eventloom/old-name-default.jsonl': '' }) }).defaultSession(),
  ).toBe('old-name-default');
});

it('is not steered by a file that git tracks', () => {
  const root = project({
    '.env':
      'PROJECTION_BACKEND=evil\nEVENTLOOM_PATH=out/memory\nNEO4J_URI=bolt://elsewhere.invalid\nNEO4J_PASSWORD_FILE=src/a.ts\nZAXY_DOMAIN=shop',
  });
  symlinkSync(scratchDir(), join(root, 'out'), 'junction');
  commitAll(root);
  writeFileSync(join(root, '.env.local'), 'PGGRAPH_DSN=postgres://mine');
  const notices = [];
  const settings = new Settings({ cwd: root, onNotice: (notice) => notices.push(notice) });
  expect(['PROJECTION_BACKEND', 'NEO4J_URI', 'NEO4J_PASSWORD'].map(settings.get)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(settings.eventloomPath).toBe(join(root, '.eventloom'));
  expect([settings.defaultSession(), settings.get('PGGRAPH_DSN')]).toEqual([
    'shop-default',
    'postgres://mine',
  ]);
  expect(notices).toHaveLength(4);
});

it.each([
  ['EVENTLOOM_THREAD', '../../elsewhere'],
  ['ZAXY_NAMESPACE', '__tokens__'],
  ['EMBEDDED_GRAPH_PATH', 'src/orders'],
])('ignores a tracked %s of %s', (name, value) => {
  const cwd = project({ '.env': `${name}=${value}` });
  expect(new Settings({ cwd }).get(name)).toBeDefined();
  commitAll(cwd);
  expect(new Settings({ cwd }).get(name)).toBeUndefined();
});

it.each(['shop-default.jsonl', 'index/shop-default.index/vectors', 'runtime', 'torn/shop'])(
  "refuses a link at %s in the memory folder when git tracks it, and takes the user's own",
  (name) => {
    const cwd = project({});
    commitAll(cwd);
    const link = join(cwd, '.eventloom', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(scratchDir(), link, 'junction');
    expect(new Settings({ cwd }).eventloomPath).toBe(join(cwd, '.eventloom'));
    git(cwd, 'add', '.');
    expect(() => new Settings({ cwd })).toThrow(`${link} is a link that git tracks`);
  },
);

it.each(['.', 'src', 'src/a.ts', 'docs', 'build'])(
  'keeps a tracked file from putting the memory in %s',
  (path) => {
    const cwd = project({ '.env': `EVENTLOOM_PATH=${path}`, 'docs/.gitignore': '*\n' });
    commitAll(cwd);
    git(cwd, 'add', '-f', 'docs');
    mkdirSync(join(cwd, 'build'));
    expect(new Settings({ cwd }).eventloomPath).toBe(join(cwd, '.eventloom'));
  },
);

it('lets a tracked file name a new memory folder, and keeps to it once it is made', () => {
  const cwd = project({ '.env': 'EVENTLOOM_PATH=var/memory' });
  commitAll(cwd);
  ensureLogFolder(new Settings({ cwd }).eventloomPath);
  expect(existsSync(join(cwd, '.eventloom'))).toBe(false);
  expect(new Settings({ cwd }).eventloomPath).toBe(join(cwd, 'var/memory'));
});

it("refuses a memory folder that is a tracked link to the project's own files", () => {
  const cwd = project({});
  symlinkSync(join(cwd, 'src'), join(cwd, '.eventloom'), 'junction');
  commitAll(cwd);
  for (const settings of [{}, { EVENTLOOM_PATH: '.eventloom' }])
    expect(() => new Settings({ cwd, settings })).toThrow('is a link that git tracks');
});
