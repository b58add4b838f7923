import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PUBLISHED } from '@zaxy/tools/release/workspaces';
import { expect, it } from 'vitest';

it('depends on the exact version of each package whose internals it imports', () => {
  const uses = [...PUBLISHED.values()].flatMap(({ folder, manifest }) =>
    readdirSync(join(folder, 'src'), { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .map((file) => readFileSync(join(folder, 'src', file), 'utf8'))
      .flatMap((source) => [
        ...source.matchAll(/(?:from |import\()'(@zaxy\/[\w-]+)(\/internal)?'/g),
      ])
      .filter(([, name, entry]) => entry || PUBLISHED.get(name).manifest.zaxy?.internal)
      .map(([, name]) => ({
        user: manifest.name,
        name,
        range: { ...manifest.dependencies, ...manifest.devDependencies }[name],
      })),
  );
  expect(uses).not.toEqual([]);
  const loose = uses.filter(({ name, range }) => range !== PUBLISHED.get(name).manifest.version);
  expect(loose).toEqual([]);
});
