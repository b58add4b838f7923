import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLogFolder, ifPossible, sha256 } from '@zaxy/eventloom';
import { isTracked, readState, writeState, type Settings } from '@zaxy/workspace';
import type { Transcript } from './transcript-source.js';

/** Transcripts that hold commands whose exit status the hooks were not told. */
export class AwaitedTranscripts {
  private readonly folder: string;

  constructor(private readonly settings: Settings) {
    this.folder = join(settings.eventloomPath, 'runtime', 'awaited');
  }

  /** False where the mark cannot be written. */
  tryAdd(transcript: Transcript): boolean {
    ensureLogFolder(this.settings.eventloomPath);
    ifPossible(() => writeState(this.markOf(transcript), transcript));
    return this.has(transcript);
  }

  has(transcript: Transcript): boolean {
    return existsSync(this.markOf(transcript));
  }

  delete(transcript: Transcript): void {
    rmSync(this.markOf(transcript), { force: true });
  }

  all(): Transcript[] {
    const names = existsSync(this.folder) && ifPossible(() => readdirSync(this.folder));
    return (names || []).flatMap((name) => {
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
