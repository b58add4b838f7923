// Installs dependencies when they are absent or the lockfile has changed since they were installed.
import { execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const installedAt = changedAt('node_modules/.package-lock.json');
if (installedAt < changedAt('package-lock.json')) {
  // The model runtime would fetch GPU libraries, which Zaxy does not use.
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' };
  execSync(installedAt === 0 ? 'npm ci' : 'npm install', { cwd: root, env, stdio: 'inherit' });
}
