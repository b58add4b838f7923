import { posix, win32 } from 'node:path';

/** The facts about a machine that decide where clients keep their files. */
export interface Host {
  /** As `process.platform`. */
  platform: string;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  projectRoot: string;
}

export function joinOn(host: Host, ...parts: string[]): string {
  return (host.platform === 'win32' ? win32 : posix).join(...parts);
}

/** The folder that a variable names, or else its default under the home folder. */
export function folderOf(host: Host, variable: string, ...fallback: string[]): string {
  return host.env[variable] || joinOn(host, host.home, ...fallback);
}

export interface TranscriptFolder {
  path: string;
  /**
   * Whether a file or folder, given by its path under `path`, can be or hold a transcript of the
   * project. Only `transcriptCwd` tells for certain.
   */
  mayBelong(relativePath: string): boolean;
  /** @internal The endings of its transcripts, beside `.jsonl` and `.jsonl.zst`. */
  extensions?: readonly string[];
  /** @internal Where its conversations began, if the folder tells that and they do not. */
  cwd?: string;
}
