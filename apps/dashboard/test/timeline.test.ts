import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { writeDemo } from './demo.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';
import { TAX_REQUEST, writeWork } from './work.js';

const turn = (content) => ({
  type: 'transcript.turn',
  actor: 'user',
  payload: { role: 'user', content },
});
const decision = (text, more) => ({
  type: 'decision.made',
  actor: 'user',
  payload: { decision: text, ...more },
});

describe.skipIf(!chromiumPath)('the timeline', () => {
  test('keeps a letter that is typed while the search before it reaches the address', async () => {
    const { page, shows } = await visit(await writeWork(scratchDir()), 'view=timeline');
    await shows('.tally', 'events');
    await page.evaluate(() => {
      const input = document.querySelector('[type=search]');
      const type = (letter) => {
        input.value += letter;
        input.dispatchEvent(new Event('input', { bubbles: true }));
      };
      const rest = [...'otal.ts'];
      addEventListener('hashchange', () => rest.length > 0 && type(rest.shift()));
      type('t');
    });
    await expect.poll(() => page.url(), { timeout: 20_000 }).toContain('text=total.ts');
    expect(await page.getByRole('searchbox').inputValue()).toBe('total.ts');
  });

  test('sorts by when things happened, shows the whole time, and filters by actor', async () => {
    const options = { viewport: { width: 1280, height: 800 }, timezoneId: 'UTC', locale: 'en-US' };
    const { page, texts, shows } = await visit(
      await writeWork(scratchDir()),
      'view=timeline&type=transcript.turn&event=e1',
      options,
    );
    await shows('.tally', '11 events found');
    await page.getByLabel('Actor').selectOption('user');
    await texts('.row time').toEqual(
      [
        '21, 2025, 09:16',
        '21, 2025, 09:10',
        '16, 2025, 09:19',
        '16, 2025, 09:17',
        '16, 2025, 09:10',
        '14, 2025, 09:15',
        '14, 2025, 09:10',
      ].map((time) => `Oct ${time}`),
    );
    const areCut = await page
      .locator('.row time')
      .evaluateAll((all) => all.map((each) => each.scrollWidth > each.clientWidth));
    expect(areCut).not.toContain(true);
    await texts('.inspector .headline').toEqual([TAX_REQUEST]);
    await shows('.inspector', 'By user, Oct 16, 2025, 09:10. Added to memory');
    await texts('.inspector section:first-of-type dt').toEqual(['From', 'Branch']);
  });

  test('orders versions by what replaced what, and gives a bare date as that day in any zone', async () => {
    const workspace = scratchDir();
    await (
      await openMemory(workspace).session()
    ).appendAll([
      decision('Use Redis'),
      decision('Use Valkey', { supersedes: 'Use Redis', valid_from: '2025-03-01' }),
      decision('Use SQLite', { supersedes: 'Use Valkey', valid_from: '2025-06-01' }),
    ]);
    const { texts, shows } = await visit(workspace, 'view=timeline&event=e3', {
      timezoneId: 'America/Los_Angeles',
      locale: 'en-US',
    });
    await texts('.versions .clamp').toEqual(['Use SQLite', 'Use Valkey', 'Use Redis']);
    await shows('.versions li', 'since Jun 1, 2025');
    await shows('.inspector .fields', 'Holds fromJun 1, 2025');
    await shows('.inspector', 'By user, Jun 1, 2025.');
  });

  test('moves the focus into a panel that covers the page, and back', async () => {
    const { page, shows } = await visit(await writeDemo(scratchDir()), 'view=timeline', {
      viewport: { width: 400, height: 740 },
    });
    await shows('.row', 'gift cards');
    await page.getByRole('listbox').press('Enter');
    const focus = () =>
      page.evaluate(() => document.activeElement.closest('.inspector, .events')?.className);
    await expect.poll(focus).toBe('inspector');
    await page.keyboard.press('Shift+Tab');
    expect(await focus()).not.toBe('events');
    await page.getByRole('button', { name: 'Close' }).press('Enter');
    await expect.poll(focus).toBe('events');
  });

  test('holds few rows of a long log, and keeps its place as events arrive', async () => {
    const workspace = scratchDir();
    const log = new FileLog(join(workspace, '.eventloom'), 'long-default');
    await log.append(Array.from({ length: 3000 }, (_, index) => turn(`Turn ${index + 1}.`)));
    const { page, texts, shows } = await visit(workspace, 'view=timeline');
    await shows('.row', 'Turn 3000.');
    await page.getByRole('listbox').press('End');
    await texts('.cursor .summary').toEqual(['Turn 1.']);
    expect(await page.locator('.row').count()).toBeLessThan(40);

    const place = () => page.getByText('Turn 5.').boundingBox();
    const before = await place();
    await log.append([turn('Turn 3001.'), turn('Turn 3002.')]);
    await shows('.tally', '3,002 events');
    await expect.poll(place, { timeout: 10_000 }).toEqual(before);

    await page.reload();
    await expect.poll(place, { timeout: 10_000 }).toEqual(before);

    await page.getByLabel('Search events').fill('turn 30');
    await shows('.tally', '14 events found');
    await shows('.row', 'Turn 3002.');
    await log.append([turn('Turn 3003.')]);
    await shows('.tally', '15 events found');
  });

  test('drops erased text from a page that is open', async () => {
    const workspace = await writeDemo(scratchDir());
    const { page, shows } = await visit(workspace, 'view=timeline&type=note&event=e12');
    await shows('.row', 'weekdays');
    await shows('.inspector', 'weekdays');
    await (await openMemory(workspace).session()).forget({ matching: 'weekdays' });
    await shows('.row', 'Erased');
    await shows('.inspector', 'Erased by');
    expect(await page.textContent('body')).not.toContain('weekdays');
  });
});
