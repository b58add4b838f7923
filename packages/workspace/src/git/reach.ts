import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ancestors, realPath } from '../util/paths.js';
import { inMainTree, repositoryAround, superprojectOf, type Repository } from './repository.js';

// Commands, hooks and the launcher all look for a project through this, so that they agree.

/** A folder with no links in its path, and the repository that it is in. */
export interface Place {
  folder: string;
  repository: Repository | undefined;
}

/** What only the top of a project has. */
const PROJECT_SIGNS = `package.json deno.json pyproject.toml setup.py Cargo.toml go.mod Gemfile
  composer.json pom.xml build.gradle build.gradle.kts mix.exs Package.swift pubspec.yaml
  CMakeLists.txt .hg .svn .jj`.split(/\s+/);

function isProject(folder: string): boolean {
  return PROJECT_SIGNS.some((name) => existsSync(join(folder, name)));
}

/** Whether it is the home folder or the top of a disk, which hold projects that are unrelated. */
export function holdsEverything(folder: string): boolean {
  const { HOME, USERPROFILE } = process.env;
  const isHome = [HOME, USERPROFILE].some((home) => home && realPath(home) === realPath(folder));
  return isHome || dirname(folder) === folder;
}

/** A home folder in git is a repository of settings, unless it is a container's project. */
function isForSettings({ mainRoot }: Repository): boolean {
  return holdsEverything(mainRoot) && !isProject(mainRoot);
}

/** The folders from `start` to the top of its repository. A linked worktree stands for the main one. */
export function ownPlaces(start: string): [Place, ...Place[]] {
  const real = realPath(start);
  const repository = repositoryAround(real);
  const [first = real, ...above] = ancestors(inMainTree(real, repository));
  const own: [Place] = [{ folder: first, repository }];
  if (!repository) return own;
  const { mainRoot } = repository;
  if (first !== mainRoot && isForSettings(repository)) return own;
  const inside = above.filter((folder) => folder.length >= mainRoot.length);
  return [...own, ...inside.map((folder) => ({ folder, repository }))];
}

/**
 * The nearest folder that `claims` the work done in `start`. It looks in the repository, then in
 * its superprojects. Outside a repository it looks in the folders above, short of the home folder,
 * and passes over one that merely holds projects.
 */
export function findClaim(start: string, claims: (place: Place) => boolean): Place | undefined {
  const places = ownPlaces(start);
  const found = places.find(claims);
  if (found) return found;
  const { folder: top, repository } = places.at(-1) ?? places[0];
  if (top === repository?.mainRoot) {
    const outer = superprojectOf(repository);
    if (!outer || isForSettings(outer)) return undefined;
    return findClaim(outer.root === outer.mainRoot ? dirname(top) : inMainTree(top, outer), claims);
  }

  const passed: string[] = [];
  for (const folder of ancestors(top)) {
    if (holdsEverything(folder)) break;
    const isClaimed = folder !== top && claims({ folder, repository });
    if (isClaimed && (isProject(folder) || !passed.some(isProject))) return { folder, repository };
    passed.push(folder);
  }
  return undefined;
}
