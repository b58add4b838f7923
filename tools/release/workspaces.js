import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryRoot } from '../testing/index.js';

export const manifestOf = (folder) =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** Every package that is published, as `{ folder, manifest }` by name. */
export const PUBLISHED = new Map(
  ['packages', 'apps']
    .map((group) => join(repositoryRoot, group))
    .flatMap((group) => readdirSync(group).map((name) => join(group, name)))
    .filter((folder) => existsSync(join(folder, 'package.json')))
    .map((folder) => ({ folder, manifest: manifestOf(folder) }))
    .map((workspace) => [workspace.manifest.name, workspace]),
);

/** The named packages and those of ours that they need, which no registry has before a release. */
export function withDependencies(names) {
  const all = new Set(names);
  for (const name of all) {
    for (const needed of Object.keys(PUBLISHED.get(name).manifest.dependencies ?? {})) {
      if (PUBLISHED.has(needed)) all.add(needed);
    }
  }
  return [...all];
}
