// Packs the built workspaces and installs them as users do, for the benchmark and the release check.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from './testing/index.js';

/** Runs the npm that started this script, which needs no shell on any system. */
export function npm(args, cwd) {
  const [command, ...start] = process.env.npm_execpath
    ? [process.execPath, process.env.npm_execpath]
    : ['npm'];
  return execFileSync(command, [...start, ...args], {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/** Returns each package's tarball, by name. */
export function pack(names, folder) {
  mkdirSync(folder, { recursive: true });
  const workspaces = names.flatMap((name) => ['-w', name]);
  const packed = JSON.parse(
    npm(
      ['pack', '--json', '--foreground-scripts=false', '--pack-destination', folder, ...workspaces],
      repositoryRoot,
    ),
  );
  return new Map(Object.values(packed).map(({ name, filename }) => [name, join(folder, filename)]));
}

/** Installs tarballs or registry packages in a new folder, and returns the path of its `zaxy`. */
export function install(folder, specifiers, flags = []) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  npm(['install', '--prefer-offline', '--no-audit', '--no-fund', ...flags, ...specifiers], folder);
  return join(folder, 'node_modules/@zaxy/cli/bin/zaxy.js');
}
