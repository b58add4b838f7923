// Finds globally installed packages by their commands, and never one that a project brought along.
const { existsSync, realpathSync } = require('node:fs');
const { delimiter, dirname, isAbsolute, join, resolve, sep } = require('node:path');

/** @param {string} path */
const real = (path) => (existsSync(path) ? realpathSync.native(path) : path);

/** The outermost repository around the work, or else its folder. Never the home folder or the root. */
function projectFolder() {
  const { CLAUDE_PROJECT_DIR, HOME, USERPROFILE } = process.env;
  const homes = [HOME, USERPROFILE].map((home) => home && real(home));
  let found;
  let folder = real(resolve(CLAUDE_PROJECT_DIR || '.'));
  for (; folder !== dirname(folder) && !homes.includes(folder); folder = dirname(folder))
    if (!found || existsSync(join(folder, '.git'))) found = folder;
  return found;
}

/**
 * The folders that may hold a package, in the order of the PATH.
 * @param {string} name
 * @param {string} command Which the package has in its `bin/`.
 */
function* globalFolders(name, command) {
  const project = projectFolder();
  /** @param {string} path */
  const isProjects = (path) => !!project && `${real(path)}${sep}`.startsWith(`${project}${sep}`);
  // A version manager may put only shims on the PATH, and the real commands beside Node.
  for (const bin of [...(process.env.PATH ?? '').split(delimiter), dirname(process.execPath)]) {
    // `npm run` and direnv put a project's own commands on the PATH.
    if (!isAbsolute(bin) || bin.includes('node_modules')) continue;
    const link = join(bin, command);
    if (!existsSync(link) || isProjects(bin)) continue;
    // On Windows the command is a script beside the packages, not a link into one.
    const folders = [resolve(real(link), '../..'), join(bin, 'node_modules', name)];
    yield* folders.filter((folder) => !isProjects(folder));
  }
}

module.exports = { globalFolders };
