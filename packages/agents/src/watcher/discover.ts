import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { join, relative } from 'node:path';
import { HOOK_CLIENTS, pathWithin, transcriptCwd, transcriptFolders } from '@zaxy/capture';
import type { TranscriptFolder } from '@zaxy/capture';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { findRepository, findWorkspace, worktreeRoots, type Settings } from '@zaxy/workspace';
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
      if (known && !roots.some((root) => pathWithin(root, known) !== undefined)) continue;
      const stat = statSync(path, { throwIfNoEntry: false });
      const stamp = `${stat?.size ?? 0} ${stat?.mtimeMs ?? 0}`;
      if (!stat || this.stamps.get(path) === stamp) continue;
      this.stamps.set(path, stamp);
      const cwd =
        known ?? (await transcriptCwd(transcriptSource(path, HEADER_BYTES)).catch(passOver));
      if (cwd === undefined) continue;
      this.began.set(path, cwd);
      const workspaceRoot = roots.find((root) => pathWithin(root, cwd) !== undefined);
      if (workspaceRoot && !this.isNested(workspaceRoot, cwd))
        found.push({ path, workspaceRoot, born: stat.birthtimeMs || stat.mtimeMs });
    }
    return found.sort((a, b) => a.born - b.born);
  }

  /** Has the next call hand these out again. */
  retry(transcripts: readonly Transcript[]): void {
    for (const { path } of transcripts) this.stamps.delete(path);
  }

  /** The workspace's folder in each working tree, the innermost first. */
  private roots(): string[] {
    const { root } = this.settings;
    const repository = findRepository(root);
    const roots = repository
      ? worktreeRoots(repository).map((tree) => join(tree, relative(repository.mainRoot, root)))
      : [root];
    const real = roots.filter((each) => existsSync(each)).map((each) => realpathSync(each));
    return [...new Set([...roots, ...real])].sort((a, b) => b.length - a.length);
  }

  /** A folder inside the project may be another repository, or have a memory of its own. */
  private isNested(workspaceRoot: string, cwd: string): boolean {
    const workspaceOf = (folder: string): string => findWorkspace(folder, findRepository(folder));
    const own = workspaceOf(cwd);
    const isUnclaimed =
      own === cwd && !existsSync(join(cwd, '.git')) && !existsSync(join(cwd, '.eventloom'));
    return own !== workspaceOf(workspaceRoot) && !isUnclaimed;
  }
}
