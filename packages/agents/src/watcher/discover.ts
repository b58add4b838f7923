import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { HOOK_CLIENTS, pathWithin, transcriptCwd, transcriptFolders } from '@zaxy/capture';
import type { TranscriptFolder } from '@zaxy/capture';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { belongsTo, realPath, workspaceTrees, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import { transcriptSource, type Transcript } from '../base/transcript-source.js';

const HEADER_BYTES = 1 << 16;

/** A file or folder may vanish, or be another user's, at any moment. */
function passOver(error: unknown): undefined {
  if (systemCodeOf(error) || error instanceof ZaxyError) return undefined;
  throw error;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    passOver(error);
    return [];
  }
}

function filesIn(folder: TranscriptFolder, under = ''): string[] {
  const entries = entriesOf(join(folder.path, under));
  return entries.flatMap((entry) => {
    const way = join(under, entry.name);
    if (!folder.mayBelong(way)) return [];
    if (entry.isDirectory()) return filesIn(folder, way);
    const isOnlyCopy = (): boolean => !entries.some(({ name }) => `${name}.zst` === entry.name);
    const isTranscript = way.endsWith('.jsonl') || (way.endsWith('.jsonl.zst') && isOnlyCopy());
    return isTranscript ? join(folder.path, way) : [];
  });
}

/** Finds this project's transcripts among those of all projects. */
export class TranscriptFinder {
  /** By file: where its conversation began. That never changes. */
  private readonly began = new Map<string, string>();
  /** The files of conversations that began elsewhere. */
  private readonly foreign = new Set<string>();
  /** By file: its size and time when it was last handed out or found to say nothing yet. */
  private readonly stamps = new Map<string, string>();

  constructor(private readonly settings: Settings) {}

  /** Those that are new or have changed since the last call, oldest first: a fork after its parent. */
  async changed(): Promise<Transcript[]> {
    const roots = this.roots();
    const host = hostOf(this.settings);
    const files = roots.flatMap((projectRoot) =>
      HOOK_CLIENTS.flatMap((client) => transcriptFolders(client, { ...host, projectRoot })),
    );
    const found: (Transcript & { born: number })[] = [];
    for (const path of new Set(files.flatMap((folder) => filesIn(folder)))) {
      const known = this.began.get(path);
      const isNear = roots.some((root) => known && pathWithin(root, known) !== undefined);
      if (this.foreign.has(path) && !isNear) continue;
      const stat = statSync(path, { throwIfNoEntry: false });
      const stamp = `${stat?.size ?? 0} ${stat?.mtimeMs ?? 0}`;
      if (!stat || this.stamps.get(path) === stamp) continue;
      this.stamps.set(path, stamp);
      const cwd =
        known ?? (await transcriptCwd(transcriptSource(path, HEADER_BYTES)).catch(passOver));
      if (cwd === undefined) continue;
      this.began.set(path, cwd);
      const workspaceRoot = this.rootOf(roots, cwd);
      if (!workspaceRoot) this.foreign.add(path);
      else found.push({ path, workspaceRoot, born: stat.birthtimeMs || stat.mtimeMs });
    }
    return found.sort((a, b) => a.born - b.born);
  }

  /** Has the next call hand these out again. */
  retry(transcripts: readonly Transcript[]): void {
    for (const { path } of transcripts) this.stamps.delete(path);
  }

  /** The folder, of `roots`, in which a conversation began, if it is this workspace's. */
  private rootOf(roots: readonly string[], began: string): string | undefined {
    for (const cwd of new Set([began, realPath(began)])) {
      const root = roots.find((each) => pathWithin(each, cwd) !== undefined);
      // A worktree that was deleted cannot say what was nested in it.
      if (root && (!existsSync(root) || belongsTo(cwd, this.settings.root))) return root;
    }
    return undefined;
  }

  /** The workspace's folder in each working tree, the innermost first. */
  private roots(): string[] {
    const roots = workspaceTrees(this.settings.root);
    return [...new Set([...roots, ...roots.map(realPath)])].sort((a, b) => b.length - a.length);
  }
}
