// Runs in a package's folder before it is packed: adds the licence, and drops stale build output.
import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '../testing/index.js';
import { manifestOf } from './workspaces.js';

const { name, scripts } = manifestOf('.');
if (!existsSync('dist')) {
  console.error(`${name} is not built. Run \`npm run build\` first.`);
  process.exit(1);
}
copyFileSync(join(repositoryRoot, 'LICENSE'), 'LICENSE');

// tsc leaves the output of a deleted source file behind. The bundler starts from an empty folder.
if (/\btsc\b/.test(scripts.build)) {
  for (const file of readdirSync('dist', { recursive: true })) {
    const source = join('src', file.replace(/\.(?:d\.ts|js)$/, '.ts'));
    if (!existsSync(source)) rmSync(join('dist', file), { recursive: true, force: true });
  }
}
