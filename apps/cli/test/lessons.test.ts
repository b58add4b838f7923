import { join } from 'node:path';
import { expect, it } from 'vitest';
import { conversation, jsonLines, newProject, put } from './agent.js';

function transcript(id, prompt) {
  const timestamp = `2026-03-0${id}T10:00:00Z`;
  const message = { role: 'user', content: prompt };
  return jsonLines([{ type: 'user', uuid: `u${id}`, sessionId: `c${id}`, timestamp, message }]);
}

it('shows what an import taught, and lets the user accept or dismiss it', async () => {
  const project = newProject();
  const prompts = ['Never deploy on a Friday.', 'I prefer small commits.'];
  const files = prompts.map((prompt, at) =>
    put(join(project.home, `${at}.jsonl`), transcript(at + 1, prompt)),
  );
  expect((await project.run(['import', ...files])).stdout).toMatch(
    /Learned 2 instructions:[^]*Friday/,
  );

  const { lessons } = await project.json(['memory', 'lessons']);
  const [small, friday] = lessons.map(({ id }) => id);
  expect((await project.run(['memory', 'lessons'])).stdout).toContain(`${friday}  ${prompts[0]}`);
  const accepted = await project.json([
    'memory',
    'lessons',
    'accept',
    friday,
    '--as',
    'No Friday deploys',
  ]);
  expect(accepted.rule).toBe('No Friday deploys');
  expect((await project.run(['memory', 'lessons', 'dismiss', small])).stdout).toContain(
    'Dismissed',
  );
  expect((await project.json(['memory', 'lessons'])).lessons).toEqual([]);
  expect((await project.run(['memory', 'lessons', 'accept', small])).code).not.toBe(0);
});

it('helps through the installed hooks, unless they are turned off', async () => {
  const project = newProject();
  await project.json(['init', '--preset', 'local-claude']);
  const first = conversation(project, 'one');
  await first.say('Remember: never edit src/auth/token.ts without a test');
  await first.fails('npm test', 'sh: 1: vitest: not found');
  await first.passes('npm ci');
  await first.passes('npm test');

  const second = conversation(project, 'two');
  expect(await second.fails('npm test', 'sh: 1: vitest: not found')).toContain('`npm ci`');
  expect(await second.read('src/auth/token.ts', '')).toContain('without a test');
  expect(await second.fire('SubagentStart', { agent_id: 'a' })).toContain('without a test');

  const events = project.events().length;
  const off = conversation({ ...project, env: { ...project.env, ZAXY_DISABLED: '1' } }, 'three');
  expect([await off.start(), await off.say('Remember: this'), off.stderr]).toEqual(['', '', '']);
  expect(project.events()).toHaveLength(events);
});
