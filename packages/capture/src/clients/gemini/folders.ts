import { joinOn, type Host, type TranscriptFolder } from '../../host.js';

export function geminiHome(host: Host): string {
  return joinOn(host, host.env.GEMINI_CLI_HOME || host.home, '.gemini');
}

/** A folder for each project, named by a hash or by a short name that only the client can look up. */
export function geminiFolders(host: Host): TranscriptFolder[] {
  const mayBelong = (path: string): boolean => /^[^/\\]+(?:$|[/\\]chats(?:$|[/\\]))/.test(path);
  return [{ path: joinOn(host, geminiHome(host), 'tmp'), mayBelong, extensions: ['.json'] }];
}

export function isGeminiSideFolder(path: string): boolean {
  return /\/(?:\.gemini\/tmp\/[^/]+\/tool-outputs|tool-outputs\/session-[\da-f-]{36})$/.test(path);
}
