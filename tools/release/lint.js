import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { unpack } from './unpack.js';
import { manifestOf } from './workspaces.js';

const IMPORT = /^(?:import|export) (?:[^'"\n]* from )?['"]((?:@[^/'"]+\/)?[^/'".:]+)(?=[/'"])/gm;

/** In the repository every package resolves, so only a tarball shows one that is not declared. */
function undeclaredImports(folder, files) {
  const { name, dependencies, peerDependencies } = manifestOf(folder);
  const declared = { [name]: true, ...dependencies, ...peerDependencies };
  return files
    .filter((file) => /^dist.*\.(?:js|d\.ts)$/.test(file) && name !== '@zaxy/cli')
    .flatMap((file) =>
      Array.from(readFileSync(join(folder, file), 'utf8').matchAll(IMPORT))
        .filter(([, needed]) => !declared[needed])
        .map(([, needed]) => `${file} imports ${needed}, which the manifest does not list`),
    );
}

/** Unpacks a tarball in `scratch`, and lists what is wrong with it. */
export async function lintTarball(tarball, scratch) {
  const folder = unpack(tarball, scratch);
  const files = readdirSync(folder, { recursive: true });
  const { messages, pkg } = await publint({ pkgDir: folder, pack: false, level: 'warning' });
  const problems = [
    ...messages.map((message) => formatMessage(message, pkg, { color: false })),
    ...['LICENSE', 'README.md', ...pkg.files]
      .filter((file) => !file.startsWith('!') && !existsSync(join(folder, file)))
      .map((file) => `${file} is missing`),
    ...files
      .filter((file) => /\.test\.|\.env/.test(file) || pkg.files.includes(`!${file}`))
      .map((file) => `${file} is packed`),
    ...undeclaredImports(folder, files),
  ];
  return problems.map((problem) => `${pkg.name}: ${problem}`);
}
