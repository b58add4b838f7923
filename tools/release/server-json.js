// node tools/release/server-json.js [FOLDER]
// Gives the CLI's entry in the MCP registry the CLI's version. Changesets updates only manifests.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { manifestOf, PUBLISHED } from './workspaces.js';

const [folder = PUBLISHED.get('@zaxy/cli').folder] = process.argv.slice(2);
const path = join(folder, 'server.json');
const { version } = manifestOf(folder);
const entry = JSON.parse(readFileSync(path, 'utf8'));
for (const versioned of [entry, ...entry.packages]) versioned.version = version;
writeFileSync(path, `${JSON.stringify(entry, null, 2)}\n`);
