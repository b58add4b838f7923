import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describeProjectionStore } from '@zaxy/projection/conformance';
import { connectMcp, runCli, cliJson } from '@zaxy/tools/cli';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished } from 'vitest';

const EXAMPLE = join(repositoryRoot, 'docs/examples/store.js');
const NAME = 'zaxy-store-example';

describeProjectionStore("the manual's example", async () => (await import(EXAMPLE)).createStore());

/** A project with a copy of the built CLI, which finds packages only there. */
function project() {
  const cwd = scratchDir();
  const installed = (path) => join(cwd, 'node_modules', path);
  for (const part of ['package.json', 'bin', 'dist', 'assets']) {
    cpSync(join(repositoryRoot, 'apps/cli', part), installed(`@zaxy/cli/${part}`), {
      recursive: true,
    });
  }
  for (const name of ['koffi', '@zaxy/projection']) {
    symlinkSync(join(repositoryRoot, 'node_modules', name), installed(name), 'junction');
  }
  const install = (source = readFileSync(EXAMPLE, 'utf8'), name = NAME) => {
    const main = installed(`${name}/index.js`);
    mkdirSync(dirname(main));
    writeFileSync(main, source);
    const manifest = { name, type: 'module', exports: './index.js' };
    writeFileSync(installed(`${name}/package.json`), JSON.stringify(manifest));
  };
  return {
    cwd,
    bin: installed('@zaxy/cli/bin/zaxy.js'),
    env: { PROJECTION_BACKEND: NAME },
    install,
  };
}

it('loads a store from a third-party package by its name', async () => {
  const { install, ...options } = project();
  expect((await runCli(['reproject'], options)).stderr).toContain(`npm i ${NAME}`);

  install();
  const mcp = await connectMcp(options);
  onTestFinished(mcp.close);
  const payload = { decision: 'Use Redis for the cache' };
  await mcp.call('memory_append', { event_type: 'decision.made', actor: 'agent', payload });
  const { diagnostics, warnings } = await mcp.call('memory_checkout', { query: 'redis cache' });
  expect(warnings).toEqual([]);
  expect(diagnostics.source_lanes.keyword).toBe(1);
  expect((await cliJson(['reproject'], options)).graph).toMatchObject({ backend: NAME, facts: 1 });
});

const DECLARING = `
  import { writeFileSync } from 'node:fs';
  import { createStore as createExample } from ${JSON.stringify(pathToFileURL(EXAMPLE).href)};
  export const settings = {
    ACME_KEY: { type: 'text', secret: true, meaning: 'The key' },
    ACME_REPORT: { type: 'path', meaning: 'Where to say what the key is' },
  };
  export function* risks({ setting, isDefaultPassword }) {
    if (isDefaultPassword(setting('ACME_KEY')))
      yield { status: 'error', message: 'ACME_KEY is a default.', fix: 'Change it.' };
  }
  export function createStore({ setting }) {
    writeFileSync(setting('ACME_REPORT'), setting('ACME_KEY'));
    return createExample();
  }`;

it('reads the secrets and paths that a store declares, and refuses its risks in production', async () => {
  const { install, cwd: root, ...rest } = project();
  install(DECLARING);
  await runCli(['init'], { ...rest, env: {}, cwd: root });
  writeFileSync(join(root, '.env.local'), 'ACME_KEY_FILE=key\nACME_REPORT=report\n');
  writeFileSync(join(root, 'key'), 'password\n');
  const options = { ...rest, cwd: join(root, 'node_modules') };
  const production = { ...options, env: { ...rest.env, ZAXY_ENV: 'production' } };

  expect((await runCli(['reproject'], production)).stderr).toContain('ACME_KEY is a default.');
  expect(existsSync(join(root, 'report'))).toBe(false);
  expect((await runCli(['doctor', '--production'], options)).stdout).toContain('Change it.');

  expect((await cliJson(['reproject'], options)).graph.backend).toBe(NAME);
  expect(readFileSync(join(root, 'report'), 'utf8')).toBe('password');
});

it('says what it cannot do with an older store of its own, which declares nothing', async () => {
  const { install, ...rest } = project();
  const options = { ...rest, env: { PROJECTION_BACKEND: 'neo4j', ZAXY_ENV: 'production' } };
  install(undefined, '@zaxy/projection-neo4j');
  const { code, stderr } = await runCli(['init', '--infra', 'start'], options);
  expect(code).toBe(0);
  expect(stderr).toContain('No server was started');
  expect(stderr.match(/they were not checked/g)).toHaveLength(1);
});
