// Loads koffi's addon without koffi's loader, which adds only deprecation notices to it. Through
// `require('koffi')` a recording hook takes 2.6 times `node -e 0` in place of 2.1, or 15 ms more
// CPU time; `require.resolve` alone adds 5 ms (medians of 150 runs, taking turns). The addon's
// place is private to koffi, so every manifest pins koffi's exact version.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type Koffi from 'koffi';
import { messageOf, ZaxyError } from '../errors.js';

const BINARIES = `@koromix/koffi-${process.platform}-${process.arch}`;

function cannotLoad(reason: string, cause?: unknown): ZaxyError {
  return new ZaxyError('package_broken', `Zaxy locks files with koffi, but ${reason}`, {
    remediation: 'Install Zaxy again, with its optional dependencies.',
    cause,
  });
}

/** Yarn's Plug'n'Play has a map in place of node_modules. */
function findInMap(name: string, folder: string): string {
  const { createRequire } = process.getBuiltinModule('node:module');
  const issuer = join(folder, 'package.json');
  try {
    const map = createRequire(issuer)('pnpapi') as {
      resolveToUnqualified: (name: string, issuer: string) => string;
    };
    return map.resolveToUnqualified(name, issuer);
  } catch (cause) {
    throw cannotLoad(`${name} is not installed.`, cause);
  }
}

/** The real path, since pnpm links a package to the folder where its own dependencies are. */
function findPackage(name: string, folder: string): string {
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(folder) === folder) throw cannotLoad(`${name} is not installed.`);
  return findPackage(name, dirname(folder));
}

export function loadKoffi(from = import.meta.dirname): typeof Koffi {
  // A global Zaxy may be run by `yarn` too, and is in no map.
  const modules = process.versions.pnp && process.getBuiltinModule('node:module');
  const { findPnpApi } = (modules || {}) as { findPnpApi?: (path: string) => unknown };
  const find = findPnpApi?.(from) ? findInMap : findPackage;
  const binaries = find(BINARIES, find('koffi', from));
  // Linux has a build for each C library: `linux_x64` for glibc, then `musl_x64`.
  const builds = readdirSync(binaries).filter((name) => name.includes('_'));
  let cause: unknown;
  for (const build of builds.sort()) {
    const addon = { exports: {} };
    try {
      process.dlopen(addon, join(binaries, build, 'koffi.node'));
      return addon.exports as typeof Koffi;
    } catch (error) {
      cause ??= error;
    }
  }
  throw cannotLoad(`${binaries} does not load: ${messageOf(cause ?? 'it has no binary.')}`, cause);
}
