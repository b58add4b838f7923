import { execFileSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILT_CLI, connectMcp } from '@zaxy/tools/cli';
import { manifestOf, PUBLISHED } from '@zaxy/tools/release/workspaces';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished } from 'vitest';
import { put, readJson } from './agent.js';

const { folder, manifest } = PUBLISHED.get('@zaxy/cli');
const entry = readJson(join(folder, 'server.json'));

it("names the CLI's package and version, and is named by it, as the MCP registry requires", () => {
  const { name, version, mcpName } = manifest;
  expect(entry).toMatchObject({
    name: mcpName,
    version,
    packages: [{ registryType: 'npm', identifier: name, version, transport: { type: 'stdio' } }],
  });
  expect(entry.name).toMatch(/^[a-z\d.-]+\/[\w.-]+$/i);
  expect(entry.description.length).toBeLessThanOrEqual(100);
});

it('has the arguments that start the server', async () => {
  const args = [BUILT_CLI, ...entry.packages[0].packageArguments.map(({ value }) => value)];
  const command = process.execPath;
  const { client, close } = await connectMcp({ cwd: scratchDir(), entry: { command, args } });
  onTestFinished(close);
  expect(client.getServerVersion()).toEqual({ name: 'zaxy-memory', version: entry.version });
});

it('gets each new version from the release script', () => {
  const script = 'tools/release/server-json.js';
  expect(manifestOf(repositoryRoot).scripts['release:version']).toMatch(
    new RegExp(`^changeset version && .*node ${script}`),
  );
  const [copy, version] = [scratchDir(), '7.8.9'];
  put(join(copy, 'package.json'), JSON.stringify({ ...manifest, version }));
  copyFileSync(join(folder, 'server.json'), join(copy, 'server.json'));
  execFileSync(process.execPath, [join(repositoryRoot, script), copy]);
  expect(readJson(join(copy, 'server.json'))).toEqual({
    ...entry,
    version,
    packages: [{ ...entry.packages[0], version }],
  });
});
