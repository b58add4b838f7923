import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { writeDemo } from './demo.js';
import { decide, hurry, newProject } from './project.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';

async function withOtherSession() {
  const workspace = await writeDemo(scratchDir());
  await (await openMemory(workspace).session('other')).append(decide('Of another session'));
  return workspace;
}

describe.skipIf(!chromiumPath)('the shell', () => {
  test('welcomes an empty workspace with commands that run, and follows it', async () => {
    const { root, run } = newProject();
    writeFileSync(join(root, 'README.md'), '# Shop\n\nIt sells books.\n');
    const before = readdirSync(root);
    const { page, shows } = await visit(root, 'view=timeline');
    await shows('.blank', 'Nothing remembered yet');
    await shows('.steps li', 'transcripts');
    expect(readdirSync(root)).toEqual(before);
    const commands = await page.locator('.steps code').allTextContents();
    expect(commands).toHaveLength(3);
    for (const command of commands) run(command);
    await shows('.row', 'It sells books');
    await shows('.row', 'Use PostgreSQL');
  });

  test("never shows one session's events under another's name", async () => {
    const { page, texts, shows } = await visit(await withOtherSession(), 'view=timeline');
    await shows('.row', 'gift cards are next');
    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route(/api\/overview.*other/, (route) => held.then(() => route.continue()));
    await page.getByLabel('Session', { exact: true }).selectOption('other');
    await shows('.blank', 'Reading the log');
    expect(await page.locator('.row').count()).toBe(0);
    expect(await page.textContent('.states')).not.toContain('Chain verified');
    release();
    await texts('.row .summary').toEqual(['Of another session']);
  });

  test('lets arrows choose a session and Enter open it, and keeps the focus', async () => {
    const { page, shows } = await visit(await withOtherSession(), 'view=timeline');
    await page.getByLabel('Session', { exact: true }).press('ArrowDown');
    await shows('.session', 'Enter opens it');
    expect(page.url()).not.toContain('other');
    await page.keyboard.press('Enter');
    await shows('.row', 'Of another session');
    expect(await page.locator('.session select:focus').inputValue()).toBe('other');
  });

  test('tells a mistyped session from an empty memory, and offers one made later', async () => {
    const workspace = scratchDir();
    const { page, texts, shows } = await visit(workspace, 'view=timeline');
    await shows('.blank', 'Nothing remembered yet');
    await hurry(page);
    await (await openMemory(workspace).session('later')).append(decide('Made later'));
    await texts('.blank a').toEqual(['later']);
    expect(await page.textContent('main')).not.toContain('Nothing remembered');

    await page.goto(`${page.url()}&session=latre`);
    await shows('.blank', 'There is no session “latre”');
    await page.locator('.blank a', { hasText: 'later' }).click();
    await shows('.row', 'Made later');
  });

  test('holds six views and every state in its header, wide and narrow', async () => {
    const { page, shows } = await visit(await writeDemo(scratchDir()), 'view=health');
    await shows('.states', 'up to date');
    for (const width of [1280, 800, 600, 400]) {
      await page.setViewportSize({ width, height: 800 });
      const parts = await page.locator('.bar nav a, .states .badge, .tools, select').evaluateAll(
        (all) =>
          all.filter((each) => {
            const { left, right } = each.getBoundingClientRect();
            return left >= 0 && right <= innerWidth && each.scrollWidth <= each.clientWidth;
          }).length,
      );
      expect(parts, `at ${width} px`).toBe(6 + 3 + 2);
      expect(await page.locator('main').evaluate((main) => main.scrollWidth)).toBe(width);
    }
  });
});
