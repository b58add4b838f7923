import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { systemCodeOf } from '@zaxy/eventloom';
import { ancestors, realPath } from '@zaxy/workspace';

/** Yarn's Plug'n'Play has no node_modules: a package is found through a map, by who asks for it. */
export interface PlugNPlay {
  /** The project's `.pnp.cjs`. */
  map: string;
  /** The `package.json` that depends on Zaxy. */
  manifest: string;
}

const SCRIPT = '@zaxy/cli/bin/zaxy.js';

/** Undefined unless Yarn has given this very CLI to `cwd`, or to a folder above it. */
export function plugNPlayOf(cliFolder: string, cwd: string): PlugNPlay | undefined {
  if (!process.versions.pnp) return undefined;
  for (const folder of ancestors(cwd)) {
    const manifest = join(folder, 'package.json');
    try {
      const { resolve } = createRequire(manifest);
      if (realPath(dirname(dirname(resolve(SCRIPT)))) === realPath(cliFolder))
        return { map: resolve('pnpapi'), manifest };
    } catch (error) {
      if (systemCodeOf(error) !== 'MODULE_NOT_FOUND') throw error;
    }
  }
  return undefined;
}

/** Node's arguments. They ask for Zaxy by name, since its folder changes with each version. */
export function plugNPlayArguments({ map, manifest }: PlugNPlay): string[] {
  const code = `module.constructor.createRequire(path.resolve(process.argv[1]))('${SCRIPT}')`;
  return ['--require', map, '--eval', code, manifest];
}
