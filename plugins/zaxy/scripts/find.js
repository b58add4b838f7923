// Chooses the Zaxy to run: a global one, which may have optional packages, or else the plugin's copy.
const { existsSync, readdirSync } = require('node:fs');
const { isAbsolute, join } = require('node:path');
const { globalFolders } = require('./commands.js');

/**
 * @typedef {object} Entry What `dist/hook.cjs` exports. Versions before the plugin lack the second.
 * @property {(args: string[]) => void} run
 * @property {(client: string) => boolean} pluginServes
 */

/**
 * @param {string} folder
 * @returns {Entry | undefined}
 */
function entryOf(folder) {
  const path = join(folder, 'dist', 'hook.cjs');
  try {
    return existsSync(path) ? require(path) : undefined;
  } catch (cause) {
    const fault = String(cause).replace(/\n.*/s, '');
    throw new Error(`${path} does not load (${fault}). Run: npm i -g @zaxy/cli@latest`, { cause });
  }
}

/** @param {Iterable<string>} folders */
function firstUsable(folders) {
  for (const folder of folders) {
    const entry = entryOf(folder);
    if (entry?.pluginServes) return { folder, entry };
  }
  return undefined;
}

/**
 * @param {string} data The plugin's data folder.
 * @param {boolean} mayInstall
 */
function ownCopy(data, mayInstall) {
  const { version } = require('../.claude-plugin/plugin.json');
  const wanted = `cli-${version}`;
  const isDue = mayInstall && !existsSync(join(data, wanted));
  const fault = isDue ? require('./install.js').install(data, wanted, version) : undefined;
  // Another version's copy serves until this one's is there, and for a conversation that is older.
  const copies = existsSync(data) ? readdirSync(data).filter((name) => /^cli-/.test(name)) : [];
  const folders = [wanted, ...copies].map((name) => join(data, name, 'node_modules/@zaxy/cli'));
  const found = firstUsable(folders);
  if (found || !fault) return found;
  throw new Error(`It could not install Zaxy (${fault}). Run: npm i -g @zaxy/cli@latest`);
}

/** @param {boolean} mayInstall */
function findZaxy(mayInstall) {
  const data = process.env.CLAUDE_PLUGIN_DATA ?? '';
  const found = firstUsable(globalFolders('@zaxy/cli', 'zaxy'));
  return found ?? (isAbsolute(data) ? ownCopy(data, mayInstall) : undefined);
}

module.exports = { findZaxy };
