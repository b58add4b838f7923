import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { SECOND, writeDemo } from './demo.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';

let demo;

const logOf = (workspace) => join(workspace, '.eventloom/bookshop-default.jsonl');

describe.skipIf(!chromiumPath)('in Chromium', () => {
  beforeAll(async () => {
    demo = await writeDemo(scratchDir());
  });

  test('leads from a search to a fact and its history, by keyboard alone', async () => {
    const { page, texts, shows } = await visit(demo);
    await texts('.states .badge').toEqual(['Chain verified', 'builtin · up to date', 'Read-only']);
    await page.keyboard.press('3');
    await shows('.tally', '24 events');
    await page.keyboard.press('/');
    await page.keyboard.type('outlive');
    await shows('.tally', '1 event found');
    await shows('.row', SECOND);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await texts('.inspector .headline').toEqual([SECOND]);
    await texts('.versions .badge').toEqual(['Current', 'Replaced', 'Replaced']);
    await shows('.turns', 'Every deploy empties all the carts.');
    await page.keyboard.press('Escape');
    await texts('.inspector').toEqual([]);
    await page.keyboard.press('6');
    await shows('.tile', 'Chain verified');
  });

  test('says what to do in an empty workspace, then follows it and shows markup as text', async () => {
    const workspace = scratchDir();
    const { page, shows } = await visit(workspace);
    await shows('.blank', 'zaxy init');
    expect(readdirSync(workspace)).toEqual([]);

    const markup = '<img class=stored src=x> <b class=stored>bold</b>';
    const decision = `${markup} \x1b[31mred \u202eflipped`;
    const session = await openMemory(workspace).session();
    await session.append({
      type: 'decision.made',
      actor: markup,
      payload: { decision, [markup]: { a: decision }, conversation: markup },
    });
    const places = {
      overview: '.beliefs',
      conversations: '.listing',
      timeline: '.row',
      graph: '.card',
      playground: '.ranking',
    };
    for (const [view, selector] of Object.entries(places)) {
      await page.goto(page.url().replace(/#.*/, `#view=${view}&event=e1&ask=bold`));
      await shows(selector, markup);
      await shows('.headline', `${markup} \\u001b[31mred \\u202eflipped`);
      expect(await page.locator('.stored').count()).toBe(0);
      const whole = await page.textContent('body');
      expect(['\x1b', '\u202e'].filter((character) => whole.includes(character))).toEqual([]);
    }
  });

  test('names the event at which the chain is broken', async () => {
    const workspace = await writeDemo(scratchDir());
    const text = readFileSync(logOf(workspace), 'utf8');
    writeFileSync(
      logOf(workspace),
      text.replace('whole cents', 'whole euros').replace(/.*npm install.*/, 'garbage'),
    );
    const { shows } = await visit(workspace, 'view=timeline&event=e2');
    await shows('.states', 'Chain broken at event 2');
    await shows('.inspector', 'Seal broken');
    await shows('.row', 'This line of the log cannot be read');
  });

  test('asks for the token, and says when the server has gone', async () => {
    const token = 'a-long-enough-token';
    const { page, dashboard, shows } = await visit(demo, 'view=timeline', {
      env: { ZAXY_DASHBOARD_TOKEN: token },
    });
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await shows('.row', 'gift cards are next');
    dashboard.close();
    await shows('.states', 'Disconnected');
    await shows('.row', 'gift cards are next');
  });

  test('follows the system theme until told otherwise, and fits a phone', async () => {
    const viewport = { width: 375, height: 740 };
    const { page, shows } = await visit(demo, 'ask=carts', { colorScheme: 'dark', viewport });
    await shows('.states', 'Chain verified');
    const colour = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const dark = await colour();
    await page.keyboard.press('t');
    expect([dark, await colour()]).toEqual(['rgb(14, 15, 20)', 'rgb(247, 247, 249)']);

    for (const [index, selector] of [
      '.beliefs',
      '.browse',
      '.row',
      '.card',
      '.ranking',
      '.tile',
    ].entries()) {
      await page.keyboard.press(String(index + 1));
      await page.waitForSelector(selector);
      const widths = await page
        .locator('html, main')
        .evaluateAll((all) => all.map((each) => each.scrollWidth));
      expect(widths, selector).toEqual([375, 375]);
    }
  });
});
