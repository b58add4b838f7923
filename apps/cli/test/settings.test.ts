import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCli } from '@zaxy/tools/cli';
import { PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { SETTINGS } from '@zaxy/workspace';
import { expect, it } from 'vitest';

const stores = [...PUBLISHED.keys()].filter((name) => name.startsWith('@zaxy/projection-'));
const declared = await Promise.all(stores.map(async (name) => (await import(name)).settings));
const ALL = Object.assign({}, SETTINGS, ...declared);

it('has each setting in the manual as it is declared', async () => {
  const path = join(repositoryRoot, 'docs/settings.md');
  const rows = Object.entries(ALL).map(([name, setting]) => {
    const fallback = setting.default ? `\`${setting.default}\`` : '';
    const mark = setting.secret ? '†' : '';
    return `| \`${name}\`${mark} | ${setting.type} | ${fallback} | ${setting.meaning} |\n`;
  });
  const table = /(\| --- \| --- \| --- \| --- \|\n)(?:\|.*\n)*/;
  const manual = readFileSync(path, 'utf8');
  expect(manual).toMatch(table);
  await expect(manual.replace(table, (_, rule) => rule + rows.join(''))).toMatchFileSnapshot(path);
});

it('declares each setting that the source names', () => {
  const families = new Set(Object.keys(ALL).map((name) => name.split('_')[0]));
  // OpenTelemetry's own variables have their own manual.
  families.delete('OTEL');
  const named = [...PUBLISHED.values()].flatMap(({ folder }) =>
    readdirSync(join(folder, 'src'), { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .flatMap((file) => [
        ...readFileSync(join(folder, 'src', file), 'utf8').matchAll(/'(([A-Z\d]+)_[A-Z\d_]+)'/g),
      ])
      .filter(([, , family]) => families.has(family))
      .map(([, name]) => name),
  );
  expect(named).toContain('NEO4J_URI');
  expect(named.filter((name) => !(name in ALL))).toEqual([]);
});

it('warns of a misspelt name, and goes on', async () => {
  const options = { cwd: scratchDir(), env: { ZAXY_NAMESPCE: 'shop' } };
  const hint = 'Did you mean ZAXY_NAMESPACE?';
  const checkout = await runCli(['memory', 'checkout', 'cache'], options);
  expect(checkout).toMatchObject({ code: 0, stderr: expect.stringContaining(hint) });
  expect((await runCli(['doctor'], options)).stdout).toContain(hint);
});
