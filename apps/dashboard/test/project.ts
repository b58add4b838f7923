import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUILT_CLI } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect } from 'vitest';
import { openMemory } from './serve.js';

export const CLI_FOLDER = dirname(dirname(BUILT_CLI));

export const decide = (decision, more = {}) => ({
  type: 'decision.made',
  actor: 'agent',
  payload: { decision, ...more },
});

/** A git repository with a home folder of its own, and a shell in which `zaxy` is this build. */
export function newProject() {
  const [root, home] = [join(scratchDir(), 'shop'), scratchDir('home')];
  execFileSync('git', ['init', '-q', root]);
  writeFileSync(join(root, '.env.local'), 'PROJECTION_BACKEND=builtin\n');
  const env = { HOME: home, PATH: process.env.PATH, NODE: process.execPath, CLI: BUILT_CLI };
  const run = (command) => {
    const script = `zaxy() { "$NODE" "$CLI" "$@"; }; ${command}`;
    const options = { cwd: root, env, encoding: 'utf8' };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script], options);
    expect(status, `${command}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  return { root, home, run };
}

/** Imports an invented conversation of long ago, in which one file is edited. */
export async function importTranscript(root) {
  const edit = { file_path: join(root, 'src/cart.ts'), old_string: 'Map', new_string: 'Table' };
  const messages = [
    ['user', 'Keep the carts in a table so that deploys spare them'],
    ['assistant', [{ type: 'tool_use', id: 'toolu_1', name: 'Edit', input: edit }]],
    ['user', [{ type: 'tool_result', tool_use_id: 'toolu_1', content: 'Updated.' }]],
    ['assistant', [{ type: 'text', text: 'src/cart.ts now keeps the carts in a table.' }]],
  ];
  const lines = messages.map(([role, content], at) =>
    JSON.stringify({
      type: role,
      uuid: `u${at}`,
      parentUuid: at ? `u${at - 1}` : null,
      sessionId: 'talk',
      cwd: root,
      gitBranch: 'main',
      timestamp: `2025-09-04T10:0${at}:00Z`,
      message: { role, content },
    }),
  );
  const folder = join(scratchDir(), 'transcripts');
  mkdirSync(folder);
  writeFileSync(join(folder, 'talk.jsonl'), `${lines.join('\n')}\n`);
  const session = await openMemory(root).session();
  await session.import([folder]);
  return session;
}

/** Makes the page ask far more often, as it does whenever it comes back into sight. */
export function hurry(page) {
  return page.evaluate(
    "setInterval(() => document.dispatchEvent(new Event('visibilitychange')), 400)",
  );
}
