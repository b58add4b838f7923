import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Tests import workspace packages from source, so an edit needs no build. */
const alias = ['packages', 'apps'].flatMap((group) =>
  readdirSync(join(import.meta.dirname, group))
    .map((name) => ({ name, source: join(import.meta.dirname, group, name, 'src') }))
    .filter(({ source }) => existsSync(source))
    .map(({ name, source }) => ({
      find: new RegExp(`^@zaxy/${name}(/[a-z-]+)?$`),
      replacement: `${source}$1/index.ts`,
    })),
);

export default defineConfig({
  resolve: { alias },
  test: {
    include: ['**/*.test.{ts,js}'],
    setupFiles: [join(import.meta.dirname, 'tools/testing/isolate.js')],
    testTimeout: 120_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
  },
});
