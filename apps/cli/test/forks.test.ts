import { join } from 'node:path';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { git, newProject, put } from './agent.js';

async function decide(project, decision) {
  const args = ['memory', 'append', 'decision.made', JSON.stringify({ decision })];
  return (await project.json(args)).citation;
}

/** Two clones commit one log, and the desktop pulls what the laptop did. */
async function mergedBy(driver) {
  const [laptop, desktop] = [newProject(), newProject({ isRepository: false })];
  await decide(laptop, 'Use SQLite');
  git(laptop.root, 'add', '-f', '.eventloom/my-shop-s-code-default.jsonl');
  git(laptop.root, 'commit', '-m', 'Share the log');
  desktop.root = join(scratchDir(), "my shop's code");
  git(laptop.root, 'clone', '.', desktop.root);
  const pdf = await decide(laptop, 'Invoices are PDF');
  const csv = await decide(desktop, 'Exports are CSV');
  for (const { root } of [laptop, desktop]) git(root, 'commit', '-am', 'Decide');
  put(join(desktop.root, '.git/info/attributes'), `*.jsonl merge=${driver}\n`);
  const pull = () => git(desktop.root, 'pull', '--no-rebase', '--no-edit');
  if (driver === 'union') pull();
  else expect(pull).toThrow();
  return { desktop, pdf, csv };
}

describe('a log that git has merged', () => {
  it.each(['union', 'text'])('by %s is reported, repaired, and then erasable', async (driver) => {
    const { desktop, pdf, csv } = await mergedBy(driver);
    const forget = ['memory', 'forget', '--matching', 'invoices are PDF', '--yes'];
    for (const args of [['verify'], ['doctor'], ['memory', 'status'], forget]) {
      const { stdout, stderr } = await desktop.run(args);
      expect(stdout + stderr, args.join(' ')).toContain('zaxy repair');
    }

    expect(await desktop.run(['repair'], { input: 'n\n' })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Exports are CSV'),
    });
    expect((await desktop.run(['verify'])).code).toBe(1);
    expect((await desktop.run(['repair'], { input: 'y\n' })).code).toBe(0);
    expect((await desktop.run(forget)).code).toBe(0);

    expect(await desktop.json(['verify'])).toMatchObject({ ok: true, forked: false });
    expect((await desktop.json(['memory', 'show', pdf])).seal).toBe('erased');
    expect((await desktop.json(['memory', 'show', csv])).fact.summary).toBe('Exports are CSV');
    for (const folder of ['.eventloom', '.git/zaxy'])
      expect(filesHolding(join(desktop.root, folder), 'are PDF')).toEqual([]);
  });
});
