import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pack } from '@zaxy/tools/packed';
import { unpack } from '@zaxy/tools/release/unpack';
import { PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';

/** The folder of the CLI's unpacked tarball, with nothing beside it but its listed dependencies. */
export function packedCli() {
  const [folder, { name, dependencies }] = [scratchDir(), PUBLISHED.get('@zaxy/cli').manifest];
  const installed = unpack(pack([name], folder).get(name), folder);
  mkdirSync(join(folder, 'node_modules'));
  for (const dependency of Object.keys(dependencies)) {
    const path = join('node_modules', dependency);
    symlinkSync(join(repositoryRoot, path), join(folder, path), 'junction');
  }
  return installed;
}
