import { pathWithin } from '../../events/project.js';
import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

/** The client cuts a longer name here and adds a hash. */
const MAX_SLUG_LENGTH = 200;
const SIDE_FOLDER =
  /^(?:debug|file-history|paste-cache|shell-snapshots|projects\/.+\/tool-results)$/;

export function claudeHome(host: Host): string {
  return folderOf(host, 'CLAUDE_CONFIG_DIR', '.claude');
}

export function isClaudeSideFolder(path: string, host: Host): boolean {
  const inHome = pathWithin(claudeHome(host), path) ?? /\/\.claude\/(.*)/.exec(path)?.[1];
  return SIDE_FOLDER.test(inHome ?? '');
}

/** The name of a working directory's folder, before the client cuts it. */
export function slugOf(folder: string): string {
  return folder.replace(/[/\\]$/, '').replace(/[^A-Za-z\d]/g, '-');
}

/** One folder for each working directory, named after it, so a subfolder's name is longer. */
export function claudeFolders(host: Host): TranscriptFolder[] {
  const slug = slugOf(host.projectRoot).slice(0, MAX_SLUG_LENGTH);
  const prefix = `${slug.toLowerCase()}-`;
  const mayBelong = (path: string): boolean =>
    `${path
      .toLowerCase()
      .replace(/[/\\].*/, '')
      .slice(0, MAX_SLUG_LENGTH)}-`.startsWith(prefix);
  return [{ path: joinOn(host, claudeHome(host), 'projects'), mayBelong }];
}
