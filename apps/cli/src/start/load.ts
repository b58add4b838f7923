// Runs a bundle from V8's code cache, which saves a third of a command's start. Node's own
// compile cache needs Node 22, and keeps only what the first run happened to compile.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** A cache file starts with the times of its first and of its latest writing. */
const HEADER_BYTES = 16;

/** The cache is only a shortcut, so an installation that cannot be written just goes without. */
function ignoringFileErrors<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return undefined;
    throw error;
  }
}

function save(path: string, script: Script, firstWritten: number): void {
  mkdirSync(join(path, '..'), { recursive: true });
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, new Float64Array([firstWritten, Date.now()]));
  writeFileSync(draft, script.createCachedData(), { flag: 'a', flush: true });
  renameSync(draft, path);
}

/** Returns the bundle's exports. Each `use` has a cache of its own, of the code that it runs. */
export function loadBundle(name: string, use = 'any'): unknown {
  const filename = join(__dirname, `${name}.bundle.cjs`);
  const cachePath = join(__dirname, 'cache', `${name}-${use}-${process.version}`);
  const file = ignoringFileErrors(() => readFileSync(cachePath));
  const cache = file && file.length > HEADER_BYTES ? file : undefined;
  const cachedData = cache?.subarray(HEADER_BYTES);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

  // Later runs compile more, so the cache is written again at ever longer intervals.
  const [first, latest] =
    cache && !script.cachedDataRejected ? [cache.readDoubleLE(0), cache.readDoubleLE(8)] : [];
  if (first === undefined || latest === undefined || Date.now() - latest > latest - first) {
    const firstWritten = first ?? Date.now();
    process.once('exit', () => ignoringFileErrors(() => save(cachePath, script, firstWritten)));
  }

  // The bundle is one function expression; scripts/bundle.js names its parameters.
  const run = script.runInThisContext() as (...values: unknown[]) => void;
  const loaded = { exports: {} };
  const importPackage = (specifier: string): Promise<unknown> => import(specifier);
  run(loaded, module.require.bind(module), filename, __dirname, { importPackage, loadBundle });
  return loaded.exports;
}
