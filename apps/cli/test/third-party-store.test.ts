import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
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
  const install = () => {
    const main = installed(`${NAME}/index.js`);
    mkdirSync(dirname(main));
    cpSync(EXAMPLE, main);
    const manifest = { name: NAME, type: 'module', exports: './index.js' };
    writeFileSync(installed(`${NAME}/package.json`), JSON.stringify(manifest));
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
