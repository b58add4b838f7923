import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

/** The client cuts a longer name here and adds a hash. */
const MAX_SLUG_LENGTH = 200;

export function claudeHome(host: Host): string {
  return folderOf(host, 'CLAUDE_CONFIG_DIR', '.claude');
}

/** One folder for each working directory, named after it, so a subfolder's name is longer. */
export function claudeFolders(host: Host): TranscriptFolder[] {
  const root = host.projectRoot.replace(/[/\\]$/, '');
  const slug = root.replace(/[^A-Za-z\d]/g, '-').slice(0, MAX_SLUG_LENGTH);
  const prefix = `${slug.toLowerCase()}-`;
  const mayBelong = (path: string): boolean =>
    `${path
      .toLowerCase()
      .replace(/[/\\].*/, '')
      .slice(0, MAX_SLUG_LENGTH)}-`.startsWith(prefix);
  return [{ path: joinOn(host, claudeHome(host), 'projects'), mayBelong }];
}
