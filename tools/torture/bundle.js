import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import '../../packages/checkout/scripts/build-vocabulary.js';
import '../../packages/retrieval/scripts/build-kernel.js';
import '../../packages/text/scripts/build-libraries.js';
import { repositoryRoot } from '../testing/index.js';

/** Bundles the worker and the checks with the library, as the CLI is, so that a start is cheap. */
export async function bundle(folder) {
  symlinkSync(join(repositoryRoot, 'node_modules'), join(folder, 'node_modules'), 'junction');
  for (const name of ['checkout', 'retrieval', 'text'])
    cpSync(join(repositoryRoot, 'packages', name, 'assets'), join(folder, 'assets'), {
      recursive: true,
    });
  await build({
    absWorkingDir: import.meta.dirname,
    entryPoints: ['worker.js', 'checks.js'],
    outdir: join(folder, 'dist'),
    outExtension: { '.js': '.mjs' },
    tsconfig: join(repositoryRoot, 'tsconfig.base.json'),
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    banner: {
      js: "import { createRequire as bundleRequire } from 'node:module'; const require = bundleRequire(import.meta.url);",
    },
    logLevel: 'warning',
  });
  const { check } = await import(pathToFileURL(join(folder, 'dist/checks.mjs')).href);
  return { worker: join(folder, 'dist/worker.mjs'), check };
}
