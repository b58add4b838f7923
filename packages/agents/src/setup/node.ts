import { existsSync, readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { realPath, zaxyHome } from '@zaxy/workspace';
import type { Plan } from './plan.js';

/** These outlive an upgrade of Node, unlike the folder of one version. */
const LASTING = ['/opt/homebrew/bin/node', '/usr/local/bin/node', '/usr/bin/node'];

export function isSame(first: string | undefined, second: string): boolean {
  return first !== undefined && existsSync(first) && realPath(first) === realPath(second);
}

/** As a client has it: without the folders that a package manager adds for one run. */
export function clientPath(): string[] {
  const { PATH = '', BERRY_BIN_FOLDER } = process.env;
  return PATH.split(delimiter).filter(
    (folder) =>
      isAbsolute(folder) && !folder.includes('node_modules') && folder !== BERRY_BIN_FOLDER,
  );
}

export function onPath(name: string): string | undefined {
  return clientPath()
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find((path) => existsSync(path));
}

/** The running Node, by its most lasting name. */
export function nodePath(): string {
  const [, prefix, formula = ''] = /^(.+)\/Cellar\/([^/]+)\//.exec(process.execPath) ?? [];
  const homebrew = prefix ? [`${prefix}/bin/node`, `${prefix}/opt/${formula}/bin/node`] : [];
  const links = [...LASTING, ...homebrew];
  return links.find((link) => isSame(link, process.execPath)) ?? process.execPath;
}

/** The words that, put before a Node and its arguments, find another Node if that one is gone. */
export function starter(): [shell: string, script: string] {
  return ['/bin/sh', join(zaxyHome(), 'start.sh')];
}

/** The program that the words start in the end, and its arguments. */
export function withoutStarter(words: string[]): string[] {
  return isDeepStrictEqual(words.slice(0, 2), starter()) ? words.slice(2) : words;
}

export function needsStarter(node: string): boolean {
  return process.platform !== 'win32' && !LASTING.includes(node);
}

/** It is copied, since a global Zaxy is deleted along with its Node. */
export async function planStarter(plan: Plan, cliFolder: string): Promise<void> {
  await plan.edit(starter()[1], 'finds Node if it moves', () =>
    readFileSync(join(cliFolder, 'bin', 'start.sh'), 'utf8'),
  );
}
