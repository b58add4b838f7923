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
    remediation: 'Install Zaxy again, into node_modules and with its optional dependencies.',
    cause,
  });
}

/** The real path, since pnpm links a package to the folder where its own dependencies are. */
function findPackage(name: string, folder: string): string {
  const path = join(folder, 'node_modules', name);
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(folder) === folder) throw cannotLoad(`${name} is not installed.`);
  return findPackage(name, dirname(folder));
}

export function loadKoffi(from = import.meta.dirname): typeof Koffi {
  const binaries = findPackage(BINARIES, findPackage('koffi', from));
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
