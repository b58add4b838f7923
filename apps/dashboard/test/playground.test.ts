import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FACTOR_SIGNALS } from '@zaxy/memory/internal';
import { repositoryRoot, scratchDir } from '@zaxy/tools/testing';
import { describe, expect, test } from 'vitest';
import { SIGNALS } from '../page/playground/words.js';
import { chromiumPath } from './browser.js';
import { SECOND, writeDemo } from './demo.js';
import { decide, importTranscript, newProject } from './project.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';

/** No one list has them all: a signal is in a table, or is set where a hit is made. */
function signalsInSource() {
  const sources = ['retrieval', 'memory'].flatMap((name) => {
    const folder = join(repositoryRoot, 'packages', name, 'src');
    return readdirSync(folder, { recursive: true })
      .filter((file) => /(?<!\.test)\.ts$/.test(file))
      .map((file) => readFileSync(join(folder, file), 'utf8'));
  });
  const tables = sources.join().matchAll(/(?:ADDENDS =|FACTORS =|signals(?::| =)) \{([^}]*)\}/g);
  return [...tables].flatMap(
    ([, keys]) => keys.match(/(?<=(?:^|,)\s*)[a-z]\w+(?=\s*(?:[:,]|$))/g) ?? [],
  );
}

test('every ranking signal has plain words, and no others do', () => {
  const signals = new Set([...signalsInSource(), ...FACTOR_SIGNALS]);
  expect(Object.keys(SIGNALS).sort()).toEqual([...signals].sort());
});

describe.skipIf(!chromiumPath)('Playground', () => {
  test('shows the very prompt that an agent gets, and records nothing', async () => {
    const demo = await writeDemo(scratchDir());
    const logText = () => readFileSync(join(demo, '.eventloom/bookshop-default.jsonl'), 'utf8');
    const [before, question] = [logText(), 'Where are carts stored?'];
    const session = await openMemory(demo, { readOnly: true }).session();
    const { prompt, evidence } = await session.checkout(question, { detail: true });
    const { page, texts, shows } = await visit(demo, 'view=playground');
    await page.getByLabel('Question').fill(question);
    await page.keyboard.press('Enter');
    await texts('.prompt').toEqual([prompt]);
    await texts('.ranking .clamp').toEqual(evidence.map(({ content }) => content));
    await shows('.signal', SIGNALS.words);
    expect(await page.textContent('main')).not.toMatch(/lane|verbatim|traversal|borrowed/i);
    await page.getByLabel('As of').fill('2025-09-20');
    await page.getByRole('button', { name: 'Check out' }).click();
    await shows('.prompt', SECOND);
    expect(logText()).toBe(before);
  });

  test("takes a day as its end in the viewer's time zone, and takes a time", async () => {
    const workspace = scratchDir();
    const session = await openMemory(workspace).session();
    const times = { morning: '04T09:00:30', evening: '04T23:30:00', night: '05T00:30:00' };
    for (const [name, time] of Object.entries(times))
      await session.append(decide(`Deploy ${name}`, { observed_at: `2025-09-${time}-07:00` }));
    const { page, texts } = await visit(workspace, 'view=playground&ask=deploy&asOf=2025-09-04', {
      timezoneId: 'America/Los_Angeles',
    });
    await texts('.ranking .clamp').toSatisfy(
      (shown) => shown.sort().join() === 'Deploy evening,Deploy morning',
    );
    await page.getByLabel('Time of day').fill('09:00');
    await page.getByRole('button', { name: 'Check out' }).click();
    await texts('.ranking .clamp').toEqual(['Deploy morning']);
    await page.reload();
    expect(await page.getByLabel('Time of day').inputValue()).toBe('09:00');
  });

  test('offers questions that a memory of transcripts alone can answer', async () => {
    const { root } = newProject();
    await importTranscript(root);
    const { page, texts, shows } = await visit(root, 'view=playground');
    const questions = ['Where did we stop?', 'Why did src/cart.ts change?'];
    await texts('.suggestions a').toEqual(questions);
    for (const name of questions) {
      await page.getByRole('link', { name }).click();
      await shows('.prompt', 'now keeps the carts in a table');
      await page.goBack();
    }

    const content = 'Which shelf should the poetry books go on?';
    const chat = await openMemory(root).session('chat');
    await chat.append({
      type: 'transcript.turn',
      actor: 'user',
      payload: { role: 'user', content },
    });
    await page.goto(`${page.url()}&session=chat`);
    await texts('.suggestions a').toContain(content);
  });

  test("names an item's author, and the version that it conflicts with", async () => {
    const [ours, theirs, remote] = [newProject(), newProject(), scratchDir()];
    const append = (project, payload) =>
      project.run(`zaxy memory append decision.made '${JSON.stringify(payload)}'`);
    ours.run(`git init -q --bare "${remote}"`);
    for (const [name, { run }] of Object.entries({ Ada: ours, Ben: theirs }))
      run(
        `git remote add origin "${remote}"; git config user.name ${name}; git config user.email ${name}@example.com`,
      );
    const sync = ({ run }) => run('zaxy sync --yes --trust all');
    append(ours, { decision: 'Cache in Redis' });
    [ours, theirs].forEach(sync);
    append(ours, { decision: 'Cache in Valkey', supersedes: 'Cache in Redis' });
    append(theirs, { decision: 'Cache in memory', supersedes: 'Cache in Redis' });
    [theirs, ours].forEach(sync);
    const { shows } = await visit(ours.root, 'view=playground&ask=cache');
    await shows('.ranking li:has-text("Cache in memory") .badge', 'By Ben');
    await shows('.ranking li:has-text("Cache in Valkey") .notice', 'with the version by Ben');
  });
});
