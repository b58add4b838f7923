import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

export function codexHome(host: Host): string {
  return folderOf(host, 'CODEX_HOME', '.codex');
}

/** All projects share one tree of dated folders. */
export function codexFolders(host: Host): TranscriptFolder[] {
  return ['sessions', 'archived_sessions'].map((name) => ({
    path: joinOn(host, codexHome(host), name),
    mayBelong: (path) => /(?:^|[/\\])(?:\d+|rollout-[^/\\]+\.jsonl(?:\.zst)?)$/.test(path),
  }));
}
