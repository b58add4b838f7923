import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

export function piHome(host: Host): string {
  return folderOf(host, 'PI_CODING_AGENT_DIR', '.pi', 'agent');
}

/** One folder for each working directory, named after it, so a subfolder's name is longer. */
export function piFolders(host: Host): TranscriptFolder[] {
  const moved = host.env.PI_CODING_AGENT_SESSION_DIR;
  const prefix = `--${host.projectRoot.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}-`;
  return [
    { path: joinOn(host, piHome(host), 'sessions'), mayBelong: (path) => path.startsWith(prefix) },
    ...(moved ? [{ path: moved, mayBelong: (path: string) => path.endsWith('.jsonl') }] : []),
  ];
}
