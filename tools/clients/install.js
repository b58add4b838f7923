import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { npm } from '../packed.js';
import { cacheFolder } from '../servers/install.js';

export const VERSIONS = JSON.parse(readFileSync(new URL('versions.json', import.meta.url), 'utf8'));

/** OpenClaw needs it, and so does Zaxy to read a history that is in SQLite. */
const NEWER_NODE = ['node', '24.24.0'];

/** Installs a package once, and returns the folder of its commands. */
function cached(name, version, pathFirst = []) {
  const folder = join(cacheFolder(), 'clients', `${name.replace('/', '+')}@${version}`);
  const done = join(folder, 'installed');
  if (!existsSync(done)) {
    console.log(`Installing ${name}@${version}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const manifest = { private: true, allowScripts: { [name]: true } };
    writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
    execFileSync('npm', ['install', '--no-audit', '--no-fund', `${name}@${version}`], {
      cwd: folder,
      env: { ...process.env, PATH: [...pathFirst, process.env.PATH].join(delimiter) },
      stdio: 'pipe',
    });
    writeFileSync(done, '');
  }
  return join(folder, 'node_modules', '.bin');
}

export function installNewerNode() {
  return cached(...NEWER_NODE);
}

export function installClient(id, isLatest) {
  const [[name, pinned]] = Object.entries(VERSIONS[id]);
  const version = isLatest ? npm(['view', name, 'dist-tags.latest']).trim() : pinned;
  return { version, commands: cached(name, version, [installNewerNode()]) };
}
