import { execFile } from 'node:child_process';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

/** This machine cannot run a server. The message says what to install. */
export class Unavailable extends Error {}

export function cacheFolder() {
  return resolve(process.env.ZAXY_TEST_CACHE ?? join(homedir(), '.cache', 'zaxy-test'));
}

export function run(command, args, options = {}) {
  return promisify(execFile)(command, args, { maxBuffer: 64 * 1024 * 1024, ...options });
}

/** The path of the first of `names` on PATH. */
export function findProgram(names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((dir) => join(dir, name))).find(isExecutable);
}

export function requireProgram(names, advice) {
  const path = findProgram(names);
  if (!path) throw new Unavailable(`${names[0]} is not on PATH. ${advice}`);
  return path;
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Fills `folder` by calling `install`, unless an earlier or a parallel run has done so. */
export async function installOnce(folder, install) {
  const marker = join(folder, '.installed');
  if (existsSync(marker)) return folder;
  mkdirSync(join(folder, '..'), { recursive: true });
  // A conda prefix cannot be moved, so it is filled in place under a lock.
  const lock = `${folder}.lock`;
  while (!tryLock(lock)) await sleep(500);
  try {
    if (existsSync(marker)) return folder;
    console.error(`Installing ${folder} (once; this can take a minute).`);
    rmSync(folder, { recursive: true, force: true });
    await install(folder);
    writeFileSync(marker, '');
    return folder;
  } catch (error) {
    if (error instanceof Unavailable) throw error;
    throw new Unavailable(
      `${folder} could not be installed. ${error.message}${error.stdout ?? ''}`,
    );
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryLock(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
  }
  try {
    process.kill(Number(readFileSync(lock, 'utf8')), 0);
  } catch (error) {
    if (error.code === 'ESRCH') rmSync(lock, { force: true });
    else if (error.code !== 'ENOENT') throw error;
  }
  return false;
}
