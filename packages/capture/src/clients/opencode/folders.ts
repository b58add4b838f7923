import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

/** The same on every system. */
export function opencodeHome(host: Host): string {
  return joinOn(host, folderOf(host, 'XDG_CONFIG_HOME', '.config'), 'opencode');
}

/** One database for all projects, and one more for each channel of previews. */
export function opencodeFolders(host: Host): TranscriptFolder[] {
  const path = joinOn(host, folderOf(host, 'XDG_DATA_HOME', '.local', 'share'), 'opencode');
  return [{ path, mayBelong: (name) => /^opencode[\w.-]*\.db$/.test(name), extensions: ['.db'] }];
}
