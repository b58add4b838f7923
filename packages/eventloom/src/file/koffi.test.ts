import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { manifestOf, PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { loadKoffi } from './koffi.js';

const BINARIES = `@koromix/koffi-${process.platform}-${process.arch}`;
const installed = join(repositoryRoot, 'node_modules', BINARIES);
const { version } = loadKoffi();

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path, 'junction');
}

/** A project whose koffi is in `folder`, and has no binaries yet. */
function project(folder = 'node_modules/koffi') {
  const root = scratchDir();
  mkdirSync(join(root, folder), { recursive: true });
  return root;
}

const broken = (text) =>
  expect.objectContaining({ code: 'package_broken', message: expect.stringContaining(text) });

it('is pinned, in every manifest, to the version that is tested', () => {
  const manifests = [...PUBLISHED.values()].map(({ manifest }) => manifest);
  const ranges = [manifestOf(repositoryRoot), ...manifests].flatMap(
    ({ dependencies }) => dependencies?.koffi ?? [],
  );
  expect(new Set(ranges)).toEqual(new Set([version]));
});

it("loads from pnpm's layout", () => {
  const store = 'node_modules/.pnpm/koffi/node_modules';
  const root = project(`${store}/koffi`);
  link(join(root, store, 'koffi'), join(root, 'node_modules/koffi'));
  link(installed, join(root, store, BINARIES));
  expect(loadKoffi(root).version).toBe(version);
});

it("prefers its koffi's own binaries to those of another version", () => {
  const root = project();
  mkdirSync(join(root, 'node_modules', BINARIES), { recursive: true });
  link(installed, join(root, 'node_modules/koffi/node_modules', BINARIES));
  expect(loadKoffi(root).version).toBe(version);
});

it('passes over a build that does not load, and says when none does', () => {
  const root = project();
  const binaries = join(root, 'node_modules', BINARIES);
  mkdirSync(join(binaries, 'another_libc'), { recursive: true });
  writeFileSync(join(binaries, 'another_libc/koffi.node'), 'not for this system');
  expect(() => loadKoffi(root)).toThrow(broken('another_libc'));

  for (const build of readdirSync(installed).filter((name) => name.includes('_')))
    link(join(installed, build), join(binaries, build));
  expect(loadKoffi(root).version).toBe(version);
});

it('names the package that is missing', () => {
  expect(() => loadKoffi(project())).toThrow(broken(`${BINARIES} is not installed`));
});
