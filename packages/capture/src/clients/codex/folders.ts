import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

export function codexHome(host: Host): string {
  return folderOf(host, 'CODEX_HOME', '.codex');
}

export function codexUserConfig(host: Host): string {
  return joinOn(host, codexHome(host), 'config.toml');
}

/** The project's comes first, as it does for the client. */
export function codexConfigs(host: Host): string[] {
  return [joinOn(host, host.projectRoot, '.codex', 'config.toml'), codexUserConfig(host)];
}

/** All projects share one tree of dated folders. */
export function codexFolders(host: Host): TranscriptFolder[] {
  return ['sessions', 'archived_sessions'].map((name) => ({
    path: joinOn(host, codexHome(host), name),
    mayBelong: (path) => /(?:^|[/\\])(?:\d+|rollout-[^/\\]+\.jsonl(?:\.zst)?)$/.test(path),
  }));
}
