import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HOOK_CLIENTS } from '@zaxy/capture';
import { ifPossible, PERSONAL, sha256 } from '@zaxy/eventloom';
import { readProjectId, readState, realPath, registrationPath, toDomain } from '@zaxy/workspace';
import { writeState, zaxyHome, type Settings } from '@zaxy/workspace';
import { launcherOf } from './client-home.js';

/** A project that this user has connected. */
export interface Project {
  /** The prefix of its citations. */
  name: string;
  /** Its folder's name, and what tells it from another folder of that name. Either resolves. */
  names: string[];
  root: string;
}

/** One whose folder is no longer there, and the files that still list it. */
export interface LostProject {
  root: string;
  files: string[];
}

interface Listing {
  file: string;
  root: string;
  id: string | undefined;
}

const notesFolder = (): string => join(zaxyHome(), 'projects');

/** A client's registrations list only the projects that use its hooks in the user's settings. */
function projectNotePath(root: string): string {
  return join(notesFolder(), `${sha256(realPath(root)).slice(0, 32)}.json`);
}

/** Lists a project for `--all-projects`. It works without that, so a barred home is no fault. */
export function noteProject({ root, eventloomPath, isPersonal }: Settings): void {
  const path = projectNotePath(root);
  if (isPersonal || !existsSync(eventloomPath) || existsSync(path)) return;
  ifPossible(() => writeState(path, { root: realPath(root), id: readProjectId(root) }));
}

export function unlistProject(root: string): void {
  const path = projectNotePath(root);
  if (!existsSync(path)) return;
  rmSync(path, { force: true });
  // Only folders that this leaves empty go.
  for (const folder of [notesFolder(), zaxyHome()]) ifPossible(() => rmdirSync(folder));
}

function listingsIn(folder: string): Listing[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.flatMap((name) => {
    const file = join(folder, name);
    const { root, id = /^([\da-f-]{36})\.json$/.exec(name)?.[1] } = readState<Listing>(file) ?? {};
    return name.endsWith('.json') && typeof root === 'string' ? { file, root, id } : [];
  });
}

function named(roots: readonly string[]): Project[] {
  const taken = [PERSONAL, ...roots.map(toDomain)];
  return roots
    .map((root) => {
      const plain = toDomain(root);
      const distinct = `${plain}-${sha256(root).slice(0, 4)}`;
      const isShared = taken.indexOf(plain) !== taken.lastIndexOf(plain);
      return { name: isShared ? distinct : plain, names: [plain, distinct], root };
    })
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** The connected projects, and the one in use if it has a memory. */
export function connectedProjects(settings: Settings): { found: Project[]; lost: LostProject[] } {
  const registrations = HOOK_CLIENTS.map((client) =>
    dirname(registrationPath(dirname(launcherOf(settings, client)), '')),
  );
  const listings = [notesFolder(), ...registrations].flatMap(listingsIn);
  const isInUse = !settings.isPersonal && existsSync(settings.eventloomPath);
  const listed = [...listings.map(({ root }) => root), ...(isInUse ? [settings.root] : [])];
  const roots = [...new Set(listed.filter((root) => existsSync(root)).map(realPath))];
  // A project that moved keeps its id.
  const ids = new Set(roots.flatMap((root) => readProjectId(root) ?? []));
  const gone = listings.filter(({ root, id = '' }) => !existsSync(root) && !ids.has(id));
  const lost = [...new Set(gone.map(({ root }) => root))].map((root) => ({
    root,
    files: gone.filter((each) => each.root === root).map(({ file }) => file),
  }));
  return { found: named(roots), lost };
}
