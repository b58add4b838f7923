import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Extracts an npm tarball under `folder`, and returns the package's own folder. */
export function unpack(tarball, folder) {
  mkdirSync(folder, { recursive: true });
  // Through standard input, since GNU tar takes a Windows drive letter for a host.
  execFileSync('tar', ['-xzf', '-'], { cwd: folder, input: readFileSync(tarball) });
  return join(folder, 'package');
}
