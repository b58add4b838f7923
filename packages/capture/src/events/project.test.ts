import fc from 'fast-check';
import ignore from 'ignore';
import { expect, it } from 'vitest';
import { pathWithin, Project } from './project.js';

it('ignores what the rules alone would, although it looks for their text first', () => {
  const joined = (...parts) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((all) => all.join(''));
  const pattern = joined('a', 'B', '*', '**/', '?', '/', '[ab]', '\\b', '!', '.c');
  const path = joined('a', 'b', 'A/', '.c').map((name) => `${name}a`);
  fc.assert(
    fc.property(fc.array(pattern, { maxLength: 3 }), path, (ignoredPaths, name) => {
      const expected = ignore({ allowRelativePaths: true }).add(ignoredPaths).ignores(name);
      expect(new Project({ ignoredPaths }).ignores(name)).toBe(expected);
    }),
    { seed: 3, numRuns: 500 },
  );
});

it.each([
  ['C:\\Users\\Ada\\Shop', 'c:\\users\\ada\\shop\\src\\App.ts', 'src/App.ts'],
  ['C:\\shop', 'C:\\shopping', undefined],
  ['/home/ada/Shop', '/home/ada/shop/src', undefined],
])('finds the way from %s to %s', (folder, path, way) => {
  expect(pathWithin(folder, path)).toBe(way);
});
