// Installs the plugin's own copy of Zaxy with npm.
const { spawnSync } = require('node:child_process');
const { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } = require('node:fs');
const { renameSync, rmSync, statSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { globalFolders } = require('./commands.js');

/** Claude Code gives an MCP server 30 s to start. */
const DEADLINE_MS = 25_000;
/** So that a machine with no network does not wait for npm in every conversation. */
const RETRY_AFTER_MS = 3_600_000;

/** @param {string} path */
const isRecent = (path) =>
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < RETRY_AFTER_MS;

/** @param {string} path */
const remove = (path) => rmSync(path, { recursive: true, force: true });

/**
 * Returns what went wrong, if anything did.
 * @param {string} folder
 * @param {string} version
 */
function runNpm(folder, version) {
  const npm = [...globalFolders('npm', 'npm')]
    .map((each) => join(each, 'bin', 'npm-cli.js'))
    .find((path) => existsSync(path));
  if (!npm) return 'npm was not found';
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--fetch-retries=0'];
  // Away from the project, whose .npmrc could name another registry.
  const { status, stderr } = spawnSync(
    process.execPath,
    [npm, 'install', '--prefix', folder, ...flags, `@zaxy/cli@${version}`],
    {
      cwd: folder,
      encoding: 'utf8',
      timeout: DEADLINE_MS,
      killSignal: 'SIGKILL',
      windowsHide: true,
    },
  );
  if (status === 0) return undefined;
  if (status === null) return 'npm did not finish';
  return `npm failed with ${/ code (\w+)/.exec(stderr)?.[1] ?? status}`;
}

/**
 * The first hook and the server start together. Each fills a draft, and the first rename wins, so
 * nobody sees half a copy or waits for a lock. Returns what went wrong, if anything did.
 * @param {string} data
 * @param {string} name
 * @param {string} version
 */
function install(data, name, version) {
  const [target, failure] = [join(data, name), join(data, `failure-${version}`)];
  if (isRecent(failure)) return readFileSync(failure, 'utf8');
  mkdirSync(data, { recursive: true });
  const draft = mkdtempSync(join(data, 'draft-'));
  try {
    const fault = runNpm(draft, version);
    if (fault) {
      writeFileSync(failure, fault);
      return fault;
    }
    renameSync(draft, target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    remove(draft);
  }
  for (const other of readdirSync(data).filter((each) => /^(?:cli|draft|failure)-/.test(each))) {
    const isInUse = other === name || (other.startsWith('draft-') && isRecent(join(data, other)));
    if (!isInUse) remove(join(data, other));
  }
  return undefined;
}

module.exports = { install };
