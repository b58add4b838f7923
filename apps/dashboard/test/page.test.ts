import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { CURRENT, FIRST, SECOND, writeDemo } from './demo.js';
import { openMemory, serve } from './serve.js';
import { visit } from './visit.js';

let demo;

const logOf = (workspace) => join(workspace, '.eventloom/bookshop-default.jsonl');
const turn = (content) => ({
  type: 'transcript.turn',
  actor: 'user',
  payload: { role: 'user', content },
});

describe.skipIf(!chromiumPath)('in Chromium', () => {
  beforeAll(async () => {
    demo = await writeDemo(scratchDir());
  });

  test('leads from a search to a fact and its history, by keyboard alone', async () => {
    const { page, texts, shows } = await visit(demo);
    await texts('.states .badge').toEqual(['Chain verified', 'builtin · up to date', 'Read-only']);
    await page.keyboard.press('/');
    await page.keyboard.type('outlive');
    await shows('.tally', '1 event found');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await texts('.inspector .headline').toEqual([SECOND]);
    await texts('.versions .badge').toEqual(['current', 'superseded', 'superseded']);
    await shows('.turns', 'Every deploy empties all the carts.');
    await page.keyboard.press('Escape');
    await texts('.inspector').toEqual([]);
    await page.keyboard.press('4');
    await shows('.tile', '24 seals checked');
  });

  test('shows facts appear and get superseded as the slider moves', async () => {
    const { page, texts, shows } = await visit(demo, 'view=graph');
    const decisions = (phase) => texts(`.card.hue-violet.${phase} .label`);
    await decisions('holding').toEqual([CURRENT]);
    await decisions('ended').toEqual([SECOND, FIRST]);
    await page.getByRole('slider').press('Home');
    await decisions('holding').toEqual([]);
    for (let step = 0; step < 3; step++) await page.keyboard.press('ArrowRight');
    await decisions('holding').toEqual([SECOND]);
    await decisions('future').toEqual([CURRENT]);
    await shows('.slider', `“${FIRST}” superseded by “${SECOND}”`);
    await page.locator('.card', { hasText: FIRST }).press('Enter');
    await texts('.inspector .headline').toEqual([FIRST]);

    for (const key of ['Escape', 'j', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await texts('.card.centre .label').toEqual(['Carts vanish under load']);
  });

  test('draws the graph from the log when the backend fails', async () => {
    const env = { PROJECTION_BACKEND: 'absent-store' };
    const { shows } = await visit(demo, 'view=graph', { env });
    await shows('.card', CURRENT);
    await shows('.notice', 'Drawn from the log');
    await shows('.states', 'absent-store · unreachable');
  });

  test('shows the very prompt that an agent gets, and records nothing', async () => {
    const [before, question] = [readFileSync(logOf(demo), 'utf8'), 'Where are carts stored?'];
    const session = await openMemory(demo, { readOnly: true }).session();
    const { prompt, evidence } = await session.checkout(question, { detail: true });
    const { page, texts, shows } = await visit(demo, 'view=playground');
    await page.getByLabel('Question').fill(question);
    await page.keyboard.press('Enter');
    await texts('.prompt').toEqual([prompt]);
    await texts('.ranking .clamp').toEqual(evidence.map(({ content }) => content));
    await page.getByLabel('As of').fill('2025-09-20');
    await page.getByRole('button', { name: 'Check out' }).click();
    await shows('.prompt', SECOND);
    expect(readFileSync(logOf(demo), 'utf8')).toBe(before);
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
      payload: { decision, [markup]: { a: decision } },
    });
    const places = { timeline: '.row', graph: '.card', playground: '.ranking' };
    for (const [view, selector] of Object.entries(places)) {
      await page.goto(page.url().replace(/#.*/, `#view=${view}&event=e1&ask=bold`));
      await shows(selector, markup);
      await shows('.headline', `${markup} \\u001b[31mred \\u202eflipped`);
      expect(await page.locator('.stored').count()).toBe(0);
      const whole = await page.textContent('body');
      expect(['\x1b', '\u202e'].filter((character) => whole.includes(character))).toEqual([]);
    }
  });

  test('holds few rows of a long log, and keeps its place as events arrive', async () => {
    const workspace = scratchDir();
    const log = new FileLog(join(workspace, '.eventloom'), 'long-default');
    await log.append(Array.from({ length: 3000 }, (_, index) => turn(`Turn ${index + 1}.`)));
    const { page, texts, shows } = await visit(workspace);
    await shows('.row', 'Turn 3000.');
    await page.getByRole('listbox').press('End');
    await texts('.cursor .summary').toEqual(['Turn 1.']);
    expect(await page.locator('.row').count()).toBeLessThan(40);

    const place = () => page.getByText('Turn 5.').boundingBox();
    const before = await place();
    await log.append([turn('Turn 3001.'), turn('Turn 3002.')]);
    await shows('.tally', '3,002 events');
    await expect.poll(place, { timeout: 10_000 }).toEqual(before);

    await page.getByLabel('Search events').fill('turn 30');
    await shows('.tally', '14 events found');
    await log.append([turn('Turn 3003.')]);
    await shows('.tally', '15 events found');
    await page.getByLabel('Search events').fill('turn');
    await shows('.tally', '100 events found so far');
    await page.getByRole('listbox').press('End');
    await shows('.tally', '200 events found so far');
  });

  test('switches between sessions, and says when each was last used', async () => {
    const workspace = await writeDemo(scratchDir());
    const other = await openMemory(workspace).session('other');
    await other.append(turn('A turn of another session.'));
    const { page, texts, shows } = await visit(workspace);
    await texts('.sessions .item').toEqual(['bookshop-default24', 'other1']);
    await page.getByRole('link', { name: 'other' }).click();
    await texts('.row .summary').toEqual(['A turn of another session.']);

    await page.getByRole('link', { name: 'Health' }).click();
    await shows('.tile', 'last checkoutNever');
    await shows('.notice', 'never been used');
    await other.checkout('turn');
    await shows('.tile', 'last checkoutJust now');
    await texts('.notice').not.toContainEqual(expect.stringContaining('never been used'));
  });

  test('warns of a fact whose file has changed', async () => {
    const workspace = scratchDir();
    const session = await openMemory(workspace).session();
    for (const file of ['kept.ts', 'changed.ts']) {
      writeFileSync(join(workspace, file), 'before');
      const payload = { decision: `About ${file}`, files: [file] };
      await session.append({ type: 'decision.made', actor: 'agent', payload });
    }
    writeFileSync(join(workspace, 'changed.ts'), 'after');
    const { texts } = await visit(workspace, 'view=health');
    await texts('.notice:has(.cite)').toEqual([
      expect.stringContaining('changed.ts” may be stale'),
    ]);
  });

  test('drops erased text from a page that is open', async () => {
    const workspace = await writeDemo(scratchDir());
    const { page, shows } = await visit(workspace, 'type=note&event=e12');
    await shows('.row', 'weekdays');
    await shows('.inspector', 'weekdays');
    await (await openMemory(workspace).session()).forget({ matching: 'weekdays' });
    await shows('.row', 'Erased');
    await shows('.inspector', 'Erased by');
    expect(await page.textContent('body')).not.toContain('weekdays');
  });

  test('names the event at which the chain is broken', async () => {
    const workspace = await writeDemo(scratchDir());
    const text = readFileSync(logOf(workspace), 'utf8');
    writeFileSync(
      logOf(workspace),
      text.replace('whole cents', 'whole euros').replace(/.*npm install.*/, 'garbage'),
    );
    const { shows } = await visit(workspace, 'event=e2');
    await shows('.states', 'Chain broken at event 2');
    await shows('.inspector', 'Seal broken');
    await shows('.row', 'This line of the log cannot be read');
  });

  test('asks for the token, and says when the server has gone', async () => {
    const token = 'a-long-enough-token';
    const { page, dashboard, shows } = await visit(demo, '', {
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

    for (const [index, selector] of ['.row', '.card', '.ranking', '.tile'].entries()) {
      await page.keyboard.press(String(index + 1));
      await page.waitForSelector(selector);
      const widths = await page
        .locator('html, main')
        .evaluateAll((all) => all.map((each) => each.scrollWidth));
      expect(widths, selector).toEqual([375, 375]);
    }
  });
});
