import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { gitBackupPathOf } from '../git/backup-path.js';
import { findProject, projectIdPath } from '../git/project-id.js';
import { findRepository, inTreeOf, mainTreeNotePath } from '../git/repository.js';
import { isTracked } from '../git/tracking.js';
import { realPath } from '../util/paths.js';
import { belongsTo, findWorkspace, ownWorkspace } from './find-workspace.js';

const OPTIONS = ['user.name=t', 'user.email=t@example.com', 'protocol.file.allow=always'];

let top;
const at = (way) => join(top, way);
const folder = (way) => (mkdirSync(at(way), { recursive: true }), at(way));

function put(path, text = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function git(way, ...args) {
  const options = { cwd: folder(way), stdio: 'pipe', encoding: 'utf8' } as const;
  return execFileSync('git', [...OPTIONS.flatMap((each) => ['-c', each]), ...args], options).trim();
}

function repository(way, ...flags) {
  git(way, 'init', '-b', 'main', ...flags);
  put(at(`${way}/src/a.ts`));
  git(way, 'add', '.');
  git(way, 'commit', '-m', 'Start');
}

/** What `init` leaves. */
function connect(way) {
  folder(`${way}/.eventloom`);
  put(projectIdPath(at(way)), crypto.randomUUID());
}

/** Commands, the launcher and the watcher must agree. */
function expectShared(root, ...ways) {
  for (const way of ways) {
    expect(realPath(findWorkspace(folder(way))), way).toBe(at(root));
    expect(findProject(at(way))?.root, way).toBe(at(root));
    expect(belongsTo(at(way), at(root)), way).toBe(true);
  }
}

function expectApart(...ways) {
  for (const way of ways) {
    expect(findWorkspace(folder(way))).toBe(at(way));
    expect(findProject(at(way)), way).toBeUndefined();
  }
}

function expectAsGit(...ways) {
  for (const way of ways) {
    const asked = ['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir'];
    const { gitDir, commonDir } = findRepository(folder(way));
    expect([gitDir, commonDir]).toEqual(
      git(way, ...asked)
        .split('\n')
        .map(realPath),
    );
  }
}

beforeEach(() => {
  top = realPath(scratchDir());
});
afterEach(() => vi.unstubAllEnvs());

describe.each([
  ['b/.bare', 'b'],
  ['b/.git', 'b'],
  ['b/shop.git', 'b/shop.git'],
])('a bare clone in %s, below another repository', (bare, root) => {
  beforeEach(() => {
    repository('.');
    connect('.');
    git('.', 'clone', '--bare', '.', bare);
    if (bare === 'b/.bare') put(at('b/.git'), 'gitdir: ./.bare\r\n');
    git(bare, 'worktree', 'add', at('b/main'), 'main');
    git(bare, 'worktree', 'add', at('fix'));
  });

  it('is one project', () => {
    // In a bare repository, `config` is a file.
    const ways = ['b/main', 'b/main/src', 'b/main/config/deep', 'fix', bare, root];
    expectAsGit(...ways);
    expect(ownWorkspace(at('b/main/src'))).toBe(at(root));
    connect(root);
    expectShared(root, ...ways);
    expect(inTreeOf(at('fix/src'), at(root))).toBe(at('fix'));
    expect(gitBackupPathOf(at(`${root}/.eventloom`)) ?? at(bare)).toContain(at(bare));
    expect(isTracked(at(`${root}/.env.local`))).toBe(false);
  });

  it.skipIf(bare === 'b/.git')('keeps a memory that is in the repository itself', () => {
    connect(bare);
    expectShared(bare, 'b/main/src', 'fix', root);
  });
});

it("gives a submodule its superproject's memory, until it has its own", () => {
  repository('lib');
  repository('shop');
  git('shop', 'submodule', 'add', at('lib'), 'vendor/the #1 lib');
  const lib = 'shop/vendor/the #1 lib';
  git(lib, 'submodule', 'add', at('lib'), 'inner');
  git('shop', 'commit', '-m', 'Add');
  git(lib, 'worktree', 'add', at('lib-fix'));
  git('shop', 'worktree', 'add', at('shop-fix'));
  git('shop-fix', 'submodule', 'update', '--init');
  git('shop', 'clone', at('lib'), 'cloned');
  const ways = [lib, `${lib}/inner/src`, 'lib-fix', 'shop-fix/vendor/the #1 lib/src'];
  expectAsGit(...ways);
  expectApart(lib);

  connect('shop');
  expectShared('shop', ...ways);
  expectApart('shop/cloned');
  expect(inTreeOf(at(ways[3]), at('shop'))).toBe(at('shop-fix'));
  expect(ownWorkspace(at(`${lib}/src`))).toBe(at(lib));
  connect(lib);
  expectShared(lib, ...ways);
});

it.each(['store/shop.git', 'store/.git'])('joins the worktrees of a git directory in %s', (way) => {
  folder('store');
  repository('shop', '--separate-git-dir', at(way));
  git('shop', 'worktree', 'add', at('fix'));
  expectAsGit('shop/src', 'fix');
  connect('shop');
  put(mainTreeNotePath(at(way)), at('shop'));
  expectShared('shop', 'shop/src', 'fix/src');

  repository('other');
  put(mainTreeNotePath(at(way)), at('other'));
  expect(findWorkspace(at('fix'))).not.toBe(at('other'));
});

it('follows links to a project, into it and out of it, as git does', () => {
  repository('disk/shop');
  repository('other');
  connect('disk/shop');
  connect('other');
  const links = { to: 'disk/shop', 'other/into': 'disk/shop/src', above: 'disk' };
  for (const [link, target] of Object.entries(links)) symlinkSync(at(target), at(link), 'junction');
  expectAsGit('to', 'other/into');
  expectShared('disk/shop', 'to', 'to/src', 'other/into', 'above/shop/src');
  expect(findWorkspace(at('to/src'))).toBe(at('to'));
  expect(gitBackupPathOf(at('to/.eventloom'))).toBe(at('disk/shop/.git/zaxy/.eventloom'));
});

it.each([[[]], [['HEAD']], [['objects/x', 'refs/x']], [['HEAD', 'objects/x', 'refs/x']]])(
  'takes no .git folder with only %j for a repository',
  (files) => {
    folder('shop/old/.git');
    for (const name of files) put(at(`shop/old/.git/${name}`), 'junk');
    expectApart('shop/old/a', 'shop/old/b');
    expect(gitBackupPathOf(at('shop/old/.eventloom'))).toBeUndefined();
    git('shop', 'init');
    expectAsGit('shop/old/a');
  },
);

it.each(['plain', 'in git'])('keeps the memory of a home folder (%s) to itself', (kind) => {
  vi.stubEnv('HOME', folder('home'));
  if (kind === 'in git') repository('home');
  connect('home');
  expectShared('home', 'home');
  expectApart('home/a', 'home/clients/b');
  expect(belongsTo(at('home/a'), at('home'))).toBe(false);
  connect('home/a');
  expectShared('home/a', 'home/a/src/deep');
});

it('shares a plain folder with its subfolders, but not with the projects that it holds', () => {
  connect('work');
  put(at('work/a/Cargo.toml'));
  expectShared('work', 'work/notes/2026');
  expectApart('work/a', 'work/a/src');
  expect(ownWorkspace(at('work/notes'))).toBe(at('work/notes'));
  put(at('work/Cargo.toml'));
  expectShared('work', 'work/a/src');
});

it("knows a clone's files inside a bare repository that it brought, or when git is cut off", () => {
  put(at('shop/inner/.env'));
  for (const name of ['objects/x', 'refs/x']) put(at(`shop/inner/${name}`));
  put(at('shop/inner/HEAD'), 'ref: refs/heads/main\n');
  repository('shop');
  expect(isTracked(at('shop/inner/.env'))).toBe(true);
  put(at('lost/.git'), 'gitdir: /nowhere/.git/worktrees/lost\n');
  expect(findRepository(at('lost'))).toBeUndefined();
  expect(isTracked(at('lost/.env'))).toBe(true);
});
