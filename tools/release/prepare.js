// Builds the CLI when this repository is installed as a package, from a git URL.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';

const root = realpathSync.native(join(import.meta.dirname, '../..'));
const calledFrom = realpathSync.native(process.env.INIT_CWD ?? root);

// npm also runs `prepare` after a contributor's own install, which needs no build.
if (!(calledFrom + sep).startsWith(root + sep)) {
  const run = (command) => execSync(command, { cwd: root, stdio: 'inherit' });
  // For a global install, npm leaves the clone without its dependencies.
  if (!existsSync(join(root, 'node_modules/esbuild')))
    run('npm ci --global=false --prefix . --include=dev --ignore-scripts');
  run('node apps/cli/scripts/bundle.js');
}
