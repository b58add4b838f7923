import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLogFolder, sha256 } from '@zaxy/eventloom';
import { isTracked, readState, writeState, type Settings } from '@zaxy/workspace';
import type { Transcript } from './transcript-source.js';

/** Transcripts that hold commands whose exit status the hooks were not told. */
export class AwaitedTranscripts {
  private readonly folder: string;

  constructor(private readonly settings: Settings) {
    this.folder = join(settings.eventloomPath, 'runtime', 'awaited');
  }

  add(transcript: Transcript): void {
    ensureLogFolder(this.settings.eventloomPath);
    writeState(this.markOf(transcript), transcript);
  }

  has(transcript: Transcript): boolean {
    return existsSync(this.markOf(transcript));
  }

  delete(transcript: Transcript): void {
    rmSync(this.markOf(transcript), { force: true });
  }

  all(): Transcript[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).flatMap((name) => {
      const mark = join(this.folder, name);
      // One that came with a clone could name another project's transcript.
      if (isTracked(mark)) return [];
      const { path, workspaceRoot } = readState<Transcript>(mark) ?? {};
      return path && workspaceRoot ? { path, workspaceRoot } : [];
    });
  }

  private markOf({ path }: Transcript): string {
    return join(this.folder, sha256(path).slice(0, 32));
  }
}
