import { joinOn, type Host, type TranscriptFolder } from '../../host.js';

/** A transcript does not say where it began, so only the project's own folder is known to be its. */
export function cursorFolders(host: Host): TranscriptFolder[] {
  const name = host.projectRoot.replace(/[^A-Za-z\d]+/g, '-').replace(/^-|-$/g, '');
  const path = joinOn(host, host.home, '.cursor', 'projects', name, 'agent-transcripts');
  return [{ path, mayBelong: () => true, cwd: host.projectRoot }];
}
