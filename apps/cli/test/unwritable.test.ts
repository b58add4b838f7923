import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { filesHolding } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { jsonLines, newProject, put } from './agent.js';

/** Has enough events that the index is saved. */
async function filled() {
  const project = newProject();
  await hook(project, 'UserPromptSubmit', { prompt: 'Remember: never feed the zebrafish' });
  const turns = Array.from({ length: 200 }, (_, n) => ({ role: 'user', content: `turn ${n}` }));
  await project.json(['import', put(join(project.home, 'chat.jsonl'), jsonLines(turns))]);
  await project.json(['memory', 'status']);
  return { project, folder: join(project.root, '.eventloom') };
}

function hook(project, event, fields) {
  const input = JSON.stringify({
    session_id: event,
    cwd: project.root,
    hook_event_name: event,
    ...fields,
  });
  return project.run(['hook', '--client', 'claude'], { input, unprivileged: true });
}

function protect(folder) {
  const allow = () => void execFileSync('chmod', ['-R', 'u+w', folder]);
  execFileSync('chmod', ['-R', 'a-w', folder]);
  onTestFinished(allow);
  return allow;
}

describe.skipIf(process.platform === 'win32')('files that cannot be written', () => {
  it('do not stop recall', async () => {
    const { project, folder } = await filled();
    protect(folder);
    const checkout = await project.run(['memory', 'checkout', 'zebrafish'], { unprivileged: true });
    for (const answer of [checkout, await hook(project, 'SessionStart', { source: 'startup' })])
      expect(answer).toMatchObject({ code: 0, stdout: expect.stringContaining('never feed') });
  });

  it('make forget fail for as long as the index holds the text', async () => {
    const { project, folder } = await filled();
    const allow = protect(join(folder, 'index'));
    const forget = () =>
      project.run(['memory', 'forget', '--matching', 'zebrafish', '--yes'], { unprivileged: true });
    for (const result of [await forget(), await forget()])
      expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('search index') });
    expect(filesHolding(folder, 'zebrafish')).not.toEqual([]);
    allow();
    expect((await forget()).code).toBe(0);
    expect(filesHolding(folder, 'zebrafish')).toEqual([]);
  });
});
