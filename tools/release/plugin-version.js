// Gives the plugin the version of @zaxy/cli, which it installs. Changesets knows only npm packages.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '../..');
const { version } = JSON.parse(readFileSync(join(root, 'apps/cli/package.json'), 'utf8'));
for (const client of ['claude', 'codex']) {
  const path = join(root, `plugins/zaxy/.${client}-plugin/plugin.json`);
  const text = readFileSync(path, 'utf8');
  // Codex's MCP entry has it in a path too.
  writeFileSync(path, text.replaceAll(JSON.parse(text).version, version));
}
