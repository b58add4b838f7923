// Packs the CLI, the named packages and what those need: node tarballs.js [@zaxy/NAME...]
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { pack } from '../packed.js';
import { repositoryRoot } from '../testing/index.js';
import { PUBLISHED, withDependencies } from './workspaces.js';

const names = ['@zaxy/cli', ...process.argv.slice(2)];
const unknown = names.find((name) => !PUBLISHED.has(name));
if (unknown) {
  console.error(`No package is called ${unknown}. There are: ${[...PUBLISHED.keys()].join(', ')}`);
  process.exit(2);
}

const folder = join(repositoryRoot, 'tarballs');
rmSync(folder, { recursive: true, force: true });
for (const path of pack(withDependencies(names), folder).values()) {
  console.log(relative(repositoryRoot, path));
}
