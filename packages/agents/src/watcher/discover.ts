import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { pathWithin, transcriptCwd, type TranscriptFolder } from '@zaxy/capture';
import { CLIENTS, type AgentClient, type ClientId } from '@zaxy/capture/internal';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { belongsTo, indexPathOf, realPath, workspaceTrees, type Settings } from '@zaxy/workspace';
import { readDatabase } from '../base/database.js';
import { hostOf } from '../base/host.js';
import {
  cursorPathOf,
  hookCursorPathOf,
  transcriptSource,
  type Transcript,
} from '../base/transcript-source.js';

const HEADER_BYTES = 1 << 16;

type Found = Transcript & { born: number };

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
  const endings = ['.jsonl', ...(folder.extensions ?? [])];
  return entries.flatMap((entry) => {
    const way = join(under, entry.name);
    if (!folder.mayBelong(way)) return [];
    if (entry.isDirectory()) return filesIn(folder, way);
    const isOnlyCopy = (): boolean => !entries.some(({ name }) => `${name}.zst` === entry.name);
    const isTranscript =
      endings.some((ending) => way.endsWith(ending)) ||
      (way.endsWith('.jsonl.zst') && isOnlyCopy());
    return isTranscript ? join(folder.path, way) : [];
  });
}

function stampOf(path: string): string {
  const stat = statSync(path, { throwIfNoEntry: false });
  return `${stat?.size ?? 0} ${stat?.mtimeMs ?? 0}`;
}

/** Finds this project's transcripts among those of all projects. */
export class TranscriptFinder {
  /** By file: where its conversation began. That never changes. */
  private readonly began = new Map<string, string>();
  /** The files of conversations that began elsewhere. */
  private readonly foreign = new Set<string>();
  /** By path: how it looked when it was last handed out or found to say nothing yet. */
  private readonly stamps = new Map<string, string>();
  /** @internal Why a client's database could not be read. */
  readonly faults = new Map<ClientId, ZaxyError>();

  constructor(private readonly settings: Settings) {}

  /** Those that are new or have changed since the last call, oldest first: a fork after its parent. */
  async changed(): Promise<Transcript[]> {
    const roots = this.roots();
    const found: Found[] = [];
    for (const client of CLIENTS) {
      for (const [path, folder] of this.filesOf(client, roots)) {
        if (client.transcripts?.database)
          found.push(...(await this.inDatabase(client.id, path, roots)));
        else found.push(...(await this.inFile(path, folder, roots)));
      }
    }
    return found.sort((a, b) => a.born - b.born);
  }

  /** @internal Whether no import, watcher or hook has ever read it. */
  isUnread({ path }: Transcript): boolean {
    const index = indexPathOf(this.settings, this.settings.defaultSession());
    return !existsSync(cursorPathOf(index, path)) && !existsSync(hookCursorPathOf(index, path));
  }

  /** Has the next call hand these out again. */
  retry(transcripts: readonly Transcript[]): void {
    for (const { path, stored } of transcripts) {
      this.stamps.delete(path);
      if (stored) this.stamps.delete(stored.file);
    }
  }

  private filesOf({ transcripts }: AgentClient, roots: string[]): Map<string, TranscriptFolder> {
    const host = hostOf(this.settings);
    const folders = roots.flatMap(
      (projectRoot) => transcripts?.folders({ ...host, projectRoot }) ?? [],
    );
    return new Map(folders.flatMap((folder) => filesIn(folder).map((path) => [path, folder])));
  }

  private hasChanged(path: string, stamp: string): boolean {
    const before = this.stamps.get(path);
    this.stamps.set(path, stamp);
    return before !== stamp;
  }

  private async inFile(path: string, folder: TranscriptFolder, roots: string[]): Promise<Found[]> {
    const known = this.began.get(path) ?? folder.cwd;
    const isNear = roots.some((root) => known && pathWithin(root, known) !== undefined);
    if ((this.foreign.has(path) && !isNear) || !this.hasChanged(path, stampOf(path))) return [];
    const cwd =
      known ?? (await transcriptCwd(transcriptSource(path, HEADER_BYTES), roots).catch(passOver));
    const stat = statSync(path, { throwIfNoEntry: false });
    if (cwd === undefined || !stat) return [];
    this.began.set(path, cwd);
    const workspaceRoot = this.rootOf(roots, cwd);
    if (!workspaceRoot) this.foreign.add(path);
    return workspaceRoot ? [{ path, workspaceRoot, born: stat.birthtimeMs || stat.mtimeMs }] : [];
  }

  private async inDatabase(client: ClientId, file: string, roots: string[]): Promise<Found[]> {
    if (!this.hasChanged(file, `${stampOf(file)} ${stampOf(`${file}-wal`)}`)) return [];
    try {
      return await readDatabase(client, file, (query, layout) =>
        query(layout.conversations).flatMap((row): Found[] => {
          const [id, workspaceRoot] = [String(row.id), this.rootOf(roots, String(row.cwd))];
          const path = `${file}#${id}`;
          if (!workspaceRoot || !this.hasChanged(path, String(query(layout.stamp, id)[0]?.stamp)))
            return [];
          return [{ path, workspaceRoot, stored: { client, file, id }, born: Number(row.began) }];
        }),
      );
    } catch (error) {
      if (!(error instanceof ZaxyError)) throw error;
      this.faults.set(client, error);
      return [];
    }
  }

  /** The folder, of `roots`, in which a conversation began, if it is this workspace's. */
  private rootOf(roots: readonly string[], began: string): string | undefined {
    if (!isAbsolute(began)) return undefined;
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
