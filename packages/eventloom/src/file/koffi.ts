import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type Koffi from 'koffi';

const { platform, arch } = process;
const ADDON = `node_modules/@koromix/koffi-${platform}-${arch}/${platform}_${arch}/koffi.node`;

/** Undefined where the addon lies elsewhere, as with pnpm, or is for another C library. */
function bareAddon(folder: string): typeof Koffi | undefined {
  const path = join(folder, ADDON);
  if (!existsSync(path)) return dirname(folder) === folder ? undefined : bareAddon(dirname(folder));
  const addon = { exports: {} as Partial<typeof Koffi> };
  try {
    process.dlopen(addon, path);
  } catch {
    return undefined;
  }
  return addon.exports.version?.startsWith('3.') ? (addon.exports as typeof Koffi) : undefined;
}

/** koffi's own loader, which adds only deprecation notices to the addon, is a sixth of a hook's time. */
export function loadKoffi(): typeof Koffi {
  return (
    bareAddon(import.meta.dirname) ?? (createRequire(import.meta.url)('koffi') as typeof Koffi)
  );
}
