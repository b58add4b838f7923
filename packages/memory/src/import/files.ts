import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isImportable } from '@zaxy/capture';
import { messageOf, ZaxyError } from '@zaxy/eventloom';

export interface ImportFile {
  path: string;
  bytes: number;
  /** Found by walking a folder, not named by the user. */
  inFolder?: true;
}

const SKIPPED_FOLDERS = new Set(['.git', '.eventloom', 'node_modules']);

function filesIn(folder: string): ImportFile[] {
  return readdirSync(folder, { withFileTypes: true })
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return SKIPPED_FOLDERS.has(entry.name) ? [] : filesIn(path);
      return entry.isFile() && isImportable(entry.name)
        ? { path, bytes: statSync(path).size, inFolder: true }
        : [];
    });
}

/** The files to import, in a stable order. A path that cannot be read stops the import before it starts. */
export function listImportFiles(paths: readonly string[]): ImportFile[] {
  return paths.flatMap((path) => {
    try {
      const stat = statSync(path);
      return stat.isDirectory() ? filesIn(path) : { path, bytes: stat.size };
    } catch (error) {
      throw new ZaxyError('unreadable_file', `Cannot read ${path}: ${messageOf(error)}`, {
        remediation: 'Check the path and its permissions.',
        cause: error,
      });
    }
  });
}
