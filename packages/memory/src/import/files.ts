import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { captureOptions, hostOf } from '@zaxy/agents';
import { isImportable } from '@zaxy/capture';
import { Project } from '@zaxy/capture/internal';
import { formatTime, messageOf, systemCodeOf } from '@zaxy/eventloom';
import { ignoredUnder, isIgnoredFolder, realPath, wayWithin, type Settings } from '@zaxy/workspace';
import { SideFiles } from './side-files.js';

export interface ImportFile {
  path: string;
  bytes: number;
  modifiedAt?: string;
  /** The path that the user gave: the file's own, or that of a folder above it. */
  named: string;
  /** One of the paths whose contents are never stored. The importer refuses it. */
  isIgnored: boolean;
}

export type PassedOver = 'ignored' | 'hidden' | 'side_file';

export interface Listing {
  /** In a stable order. */
  files: ImportFile[];
  /** The folders whose entries were listed. */
  folders: Set<string>;
  /** Links and tools' own folders, which are opened only when named. */
  unopened: Set<string>;
  /** A folder stands for all that is in it. */
  passedOver: Map<string, PassedOver>;
  /** With the reason for each. */
  unreadable: Map<string, string>;
  warnings: string[];
}

export function emptyListing(): Listing {
  return {
    files: [],
    folders: new Set(),
    unopened: new Set(),
    passedOver: new Map(),
    unreadable: new Map(),
    warnings: [],
  };
}

/** Nobody takes these for their own notes, so they go unmentioned. */
const TOOL_FOLDERS = new Set(['.git', '.eventloom']);

/** Where the workspace's files are: in the caller's working tree, and in the main one. */
export const topsOf = ({ tree, root }: Settings): string[] => [...new Set([tree, root])];

/** A file's name in the log: relative to the workspace when it is inside it. */
export function sourceName(tops: readonly string[], path: string): string {
  const inside = tops.map((top) => wayWithin(top, path)).find((way) => way !== undefined);
  return (inside ?? path).replaceAll('\\', '/');
}

/** A path that a link leads into the workspace, as the workspace names it. */
export function withinTops(tops: readonly string[], path: string): string {
  if (tops.some((top) => wayWithin(top, path) !== undefined)) return path;
  for (const top of tops) {
    const way = wayWithin(realPath(top), realPath(path));
    if (way !== undefined) return join(top, way);
  }
  return path;
}

interface Place {
  path: string;
  /** The same path without links. */
  real: string;
  named: string;
}

class Walk {
  readonly listing = emptyListing();
  private readonly sideFiles: SideFiles;
  private readonly project: Project;
  private readonly tops: string[];

  constructor(settings: Settings) {
    this.tops = topsOf(settings);
    this.sideFiles = new SideFiles(hostOf(settings));
    this.project = new Project(captureOptions(settings));
  }

  /** The user means a path that they name, though it be hidden or ignored by git. */
  takeNamed(path: string): Promise<void> {
    return this.tryReading(path, async () => {
      const stat = statSync(path);
      // A pipe has no path of its own.
      const real = stat.isFile() || stat.isDirectory() ? realpathSync(path) : path;
      const place = { path, real, named: path };
      if (!stat.isDirectory()) return this.takeFile(place);
      return this.takeFolder(place, isIgnoredFolder(path) ? new Set() : undefined);
    });
  }

  private async takeFile({ path, real, named }: Place): Promise<void> {
    const { files, passedOver } = this.listing;
    if (await this.sideFiles.hasFile(real)) return void passedOver.set(path, 'side_file');
    const isIgnored = path !== named && this.project.ignores(sourceName(this.tops, path));
    const { size: bytes, mtimeMs } = statSync(path);
    files.push({ path, bytes, modifiedAt: formatTime(Math.floor(mtimeMs)), named, isIgnored });
  }

  private async takeFolder(folder: Place, known: ReadonlySet<string> | undefined): Promise<void> {
    const { folders, unopened, passedOver } = this.listing;
    if (await this.sideFiles.hasFolder(folder.real))
      return void passedOver.set(folder.path, 'side_file');
    const entries = readdirSync(folder.path, { withFileTypes: true });
    const isRepository = entries.some(({ name }) => name === '.git');
    const ignored = known && !isRepository ? known : this.askGit(folder.path);
    folders.add(folder.path);
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const { name } = entry;
      const place = { ...folder, path: join(folder.path, name), real: join(folder.real, name) };
      const isFolder = entry.isDirectory();
      if (entry.isSymbolicLink() || TOOL_FOLDERS.has(name)) unopened.add(place.path);
      else if (!isFolder && !(entry.isFile() && isImportable(name))) continue;
      else if (name === 'node_modules' || ignored.has(place.path.normalize()))
        passedOver.set(place.path, 'ignored');
      else if (isFolder && name.startsWith('.')) passedOver.set(place.path, 'hidden');
      else
        await this.tryReading(place.path, () =>
          isFolder ? this.takeFolder(place, ignored) : this.takeFile(place),
        );
    }
  }

  private askGit(folder: string): ReadonlySet<string> {
    const ignored = ignoredUnder(folder);
    if (!ignored)
      this.listing.warnings.push(
        `Git could not say what it ignores in ${folder}, so ignored files there were imported too. Run \`git status\` there to see why.`,
      );
    return ignored ?? new Set();
  }

  private async tryReading(path: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (!systemCodeOf(error)) throw error;
      this.listing.unreadable.set(path, messageOf(error));
    }
  }
}

/** What is under the paths, which must be absolute. One that cannot be read stops no other. */
export async function listImportFiles(
  settings: Settings,
  paths: readonly string[],
): Promise<Listing> {
  const walk = new Walk(settings);
  for (const path of paths) await walk.takeNamed(path);
  const { files, folders, passedOver } = walk.listing;
  // What one path passes over, another may name.
  for (const path of folders) passedOver.delete(path);
  for (const { path, isIgnored } of files) {
    if (isIgnored) passedOver.set(path, 'ignored');
    else passedOver.delete(path);
  }
  return walk.listing;
}
