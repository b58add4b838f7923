import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUILT_CLI, connectMcp } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { conversation, newProject, readJson } from './agent.js';

const RULE = 'feed the ibis first';

it.skipIf(process.platform === 'win32').each([
  ['Homebrew', 'Cellar/node/22.1.0', 'Cellar/node/22.2.0', 'ok'],
  ['nvm', 'versions/node/v22.1.0', 'versions/node/v24.0.0', 'warning'],
])('keeps hooks and MCP working when %s moves Node', async (manager, from, to, status) => {
  const project = newProject();
  const prefix = scratchDir("node's home");
  const [before, after, link] = [from, to, ''].map((way) => join(prefix, way, 'bin/node'));
  const linkTo = (node) => {
    mkdirSync(dirname(link), { recursive: true });
    rmSync(link, { force: true });
    if (manager === 'Homebrew') symlinkSync(node, link);
  };
  const zaxy = (node, ...args) => {
    const options = { cwd: project.root, env: { ...process.env, ...project.env } };
    return JSON.parse(spawnSync(node, [BUILT_CLI, ...args, '--json'], options).stdout.toString());
  };
  mkdirSync(dirname(before), { recursive: true });
  copyFileSync(process.execPath, before);
  linkTo(before);
  zaxy(before, 'init', '--preset', 'local-claude', '--no-import');
  renameSync(join(prefix, from), join(prefix, to));
  linkTo(after);

  // A client that is started from the desktop has no Node on its PATH.
  const client = { ...project, env: { ...project.env, PATH: scratchDir() } };
  await conversation(client, 'after').say(`Remember: ${RULE}`);
  const entry = readJson(join(project.root, '.mcp.json')).mcpServers.zaxy;
  const { call, close } = await connectMcp({ cwd: project.root, env: client.env, entry });
  expect((await call('memory_bootstrap').finally(close)).prompt).toContain(RULE);

  const statuses = () =>
    zaxy(after, 'doctor').checks.flatMap((each) =>
      ['hooks', 'mcp'].includes(each.name) ? each.status : [],
    );
  expect(statuses()).toEqual([status, status]);
  if (status === 'ok') return;
  zaxy(after, 'init', '--preset', 'local-claude', '--no-import');
  expect(statuses()).toEqual(['ok', 'ok']);
});
