import { folderOf, joinOn, type Host, type TranscriptFolder } from '../../host.js';

export function copilotHome(host: Host): string {
  return folderOf(host, 'COPILOT_HOME', '.copilot');
}

const sessionsOf = (host: Host): string => joinOn(host, copilotHome(host), 'session-state');

/** All projects share it. Each conversation has a folder, or in older versions a file. */
export function copilotFolders(host: Host): TranscriptFolder[] {
  const mayBelong = (path: string): boolean => /^[^/\\]+(?:[/\\]events\.jsonl)?$/.test(path);
  return [{ path: sessionsOf(host), mayBelong }];
}

export function copilotTranscript(conversation: string, host: Host): string | undefined {
  if (!/^[\w-]+$/.test(conversation)) return undefined;
  return joinOn(host, sessionsOf(host), conversation, 'events.jsonl');
}
