import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Memory } from '@zaxy/memory';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { CURRENT, FIRST, SECOND, writeDemo } from './demo.js';
import { openMemory, serve } from './serve.js';
import { visit } from './visit.js';

const TALK = '7c1f0a52-9d3e-4b68-a0c4-5e2f8b7d1a90';
const LATER_TALK = '0b9e6d14-2a7c-4f35-8e01-c3d5a9f47b26';
const ASKED = 'Make the invoice export handle refunds';
const ASKED_LATER = 'Why does the invoice total round down?';
const FILES = ['src/invoice.ts', 'src/refund.ts', 'test/invoice.test.ts'];

let demo, transcripts;

const range = (length) => Array.from({ length }, (_, index) => index + 1);
const routeOf = (page) => Object.fromEntries(new URLSearchParams(page.url().split('#')[1]));
const decision = (text, more) => ({
  type: 'decision.made',
  actor: 'agent',
  payload: { decision: text, ...more },
});

async function written(drafts, workspace = scratchDir()) {
  const session = await openMemory(workspace).session();
  const events = [];
  for (const draft of drafts) events.push(await session.append(draft));
  return { workspace, session, events };
}

/** As an import leaves it: no typed fact, and the later conversation first in the log. */
async function writeTranscripts() {
  const talk = (conversation, start, steps) =>
    steps.map(([type, payload], minute) => ({
      type,
      actor: payload.role ?? 'agent',
      payload: {
        ...payload,
        conversation,
        observed_at: new Date(Date.parse(start) + 60_000 * minute).toISOString(),
      },
    }));
  const ask = (content) => ['transcript.turn', { role: 'user', content }];
  const run = (command) => ['command.completed', { command, exit_code: 0 }];
  const edit = (path) => ['file.edit.applied', { path }];
  const cwd = scratchDir();
  const memory = new Memory({ cwd, exactRoot: true, env: { PROJECTION_BACKEND: 'builtin' } });
  const session = await memory.session();
  for (const draft of [
    ...talk(LATER_TALK, '2025-05-09T12:00Z', [
      ask(ASKED_LATER),
      run('make step-1'),
      edit(FILES[0]),
    ]),
    ...talk(TALK, '2025-03-03T23:50Z', [
      ask(ASKED),
      ...range(24).map((step) => run(`make step-${step}`)),
      ...FILES.map(edit),
      ['transcript.turn', { role: 'assistant', content: 'Refunds are exported now.' }],
    ]),
  ])
    await session.append(draft);
  await memory.close();
  return cwd;
}

const scaleOf = (page) =>
  page.locator('.scene').evaluate((scene) => /scale\((.*)\)/.exec(scene.style.transform)[1]);

beforeAll(async () => {
  [demo, transcripts] = [await writeDemo(scratchDir()), await writeTranscripts()];
});

test('the API counts only a named list, and refuses one that it does not know', async () => {
  const { url } = await serve(transcripts);
  const get = async (query) => (await fetch(`${url}api/${query}`)).json();
  expect(await get('facts')).toEqual({ facts: [] });
  expect(await get('facts?list=commands&limit=1')).toMatchObject({
    facts: [{ entity_name: 'make step-1', count: 2 }],
    total: 24,
  });
  expect((await get('facts?list=turns')).error.code).toBe('invalid_request');
  expect((await get('neighbourhood?file=absent.ts')).error.code).toBe('not_found');
});

describe.skipIf(!chromiumPath)('the graph, in Chromium', () => {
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
    await shows('.choices', 'user prefers test runner: vitest');
    expect(await page.textContent('main')).not.toMatch(/\w_\w|\w=\w/);
  });

  test('draws the graph from the log when the backend fails', async () => {
    const env = { PROJECTION_BACKEND: 'absent-store' };
    const { shows } = await visit(demo, 'view=graph', { env });
    await shows('.card', CURRENT);
    await shows('.notice', 'Drawn from the log');
    await shows('.states', 'absent-store · unreachable');
  });

  test('opens on the latest conversation, and finds conversations, files and commands', async () => {
    const { page, texts, shows } = await visit(transcripts, 'view=graph');
    await texts('.card.centre .label').toEqual([ASKED_LATER]);
    await texts('.choices .clamp').toEqual([ASKED_LATER, ASKED]);
    const find = async (text, found) => {
      await page.getByLabel('Search the graph').fill(text);
      await texts('.choices bdi').toEqual([found]);
      await page.locator('.choices a').click();
      await texts('.card.centre .label').toEqual([found]);
    };
    await find('export refunds', ASKED);
    await find('step-17', 'make step-17');
    await shows('.card', ASKED);
    await find('refund.ts', FILES[1]);
    await page.getByRole('link', { name: 'Read the history of this file' }).click();
    expect(routeOf(page)).toEqual({ view: 'conversations', file: FILES[1] });
  });

  test('shows all of a conversation, dated by when it happened', async () => {
    const options = { timezoneId: 'UTC', locale: 'en-US' };
    const route = `view=graph&conversation=${TALK}`;
    const { page, texts, shows } = await visit(transcripts, route, options);
    await texts('.group b').toEqual(['24 commands']);
    await texts('.card.mention .label').toEqual(expect.arrayContaining(FILES));
    await shows('.card', ASKED_LATER);
    // It ran past midnight.
    await texts('.card.centre small').toEqual(['Mar 4, 2025']);
    await texts('.choices [aria-current="true"] small').toEqual(['3 edits · Mar 4, 2025']);
    expect(await page.textContent('main')).not.toContain(TALK.slice(0, 8));

    await page.getByRole('button', { name: 'Show 21 more' }).click();
    await texts('.member').toEqual(range(24).map((step) => `make step-${step}`));
    await page.getByRole('link', { name: 'make step-5' }).click();
    await shows('.inspector', 'make step-5');
    await page.getByRole('link', { name: 'Read this conversation' }).click();
    expect(routeOf(page)).toEqual({ view: 'conversations', conversation: TALK });
  });

  test('draws a file between its conversations, readably on a narrow screen', async () => {
    const viewport = { width: 400, height: 800 };
    const { page, texts } = await visit(transcripts, `view=graph&file=${FILES[0]}`, { viewport });
    await texts('.card .label').toEqual([FILES[0], ASKED, ASKED_LATER]);
    expect(Number(await scaleOf(page))).toBeGreaterThan(0.85);
    for (const card of await page.locator('.card').all()) {
      const { x, width } = await card.boundingBox();
      expect([x >= 0, x + width <= 400]).toEqual([true, true]);
    }
  });

  test('keeps the time in the address, and returns to the present', async () => {
    const { page, texts } = await visit(demo, 'view=graph&time=2025-09-20T00:00:00Z');
    const holding = () => texts('.card.hue-violet.holding .label');
    await holding().toEqual([SECOND]);
    await page.getByRole('slider').press('ArrowLeft');
    await holding().toEqual([FIRST]);
    expect(routeOf(page).time).toBe('2025-09-04T10:24:00.000Z');
    await page.getByRole('button', { name: 'Back to now' }).click();
    await holding().toEqual([CURRENT]);
    for (const key of ['Home', 'End']) await page.getByRole('slider').press(key);
    await texts('.slider time').toEqual(['Now']);
    expect(routeOf(page).time).toBeUndefined();
  });

  test('keeps the zoom when the panel opens, and takes a double click while it is closed', async () => {
    const { page, texts } = await visit(demo, 'view=graph');
    const card = page.locator('.card', { hasText: 'Carts vanish under load' });
    await card.waitFor();
    await page.getByRole('button', { name: 'Zoom out' }).click();
    const scale = await scaleOf(page);
    const box = await card.boundingBox();
    await page.mouse.move(box.x + box.width - 10, box.y + box.height / 2);
    const click = async (clickCount) => {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
    };
    await click(1);
    await texts('.inspector .headline').toEqual(['Carts vanish under load']);
    await expect.poll(async () => (await card.boundingBox()).x).toBeLessThan(box.x);
    expect(await scaleOf(page)).toBe(scale);
    await click(2);
    await texts('.card.centre .label').toEqual(['Carts vanish under load']);
  });

  test('says how many more there are of a list and of a drawing, and shows them', async () => {
    const files = range(100).map((number) => `src/${number}.ts`);
    const { workspace } = await written([
      decision('Rename everything', { files }),
      decision('Rename the rest', { files: ['a.ts', 'b.ts'], supersedes: 'Rename everything' }),
    ]);
    const { page, texts, shows } = await visit(workspace, 'view=graph');
    await shows('.caption', 'older relations left out');
    await page.getByRole('button', { name: 'Draw more' }).click();
    await texts('.group b').toEqual(['100 files']);
    expect(await page.textContent('.caption')).not.toContain('left out');

    await page.getByRole('button', { name: 'files 102' }).click();
    await texts('.choices a').toHaveLength(60);
    await page.getByRole('button', { name: 'Show 42 more' }).click();
    await texts('.choices > *').toHaveLength(102);
  });

  test('draws a long chain of reversals to its newest, in text that can be read', async () => {
    const plan = (number) => `Plan ${number}`;
    const { workspace } = await written(
      range(13).map((number) => decision(plan(number), { supersedes: plan(number - 1) })),
    );
    const { page, texts } = await visit(workspace, 'view=graph');
    await page.locator('.choices a').last().click();
    await texts('.card.centre .label').toEqual([plan(1)]);
    await texts('.card.holding .label').toEqual([plan(13)]);
    await texts('.card.ended').toHaveLength(12);
    expect(await page.textContent('.caption')).not.toContain('left out');
    expect(Number(await scaleOf(page))).toBeGreaterThan(0.85);
  });

  test('marks a fact whose file has changed', async () => {
    const workspace = scratchDir();
    writeFileSync(join(workspace, 'tax.ts'), 'const rate = 7;');
    await written([decision('Tax is 7%', { files: ['tax.ts'] })], workspace);
    writeFileSync(join(workspace, 'tax.ts'), 'const rate = 19;');
    const { shows } = await visit(workspace, 'view=graph');
    await shows('.card.centre', 'may be stale');
    await shows('.choices', 'may be stale');
  });

  test('follows new and erased facts without waiting for the backend, or asking it', async () => {
    const { workspace, session, events } = await written([decision('Ship on Fridays')]);
    const env = { PROJECTION_BACKEND: 'absent-store' };
    const { page, texts, shows } = await visit(workspace, 'view=graph', { env });
    // The backend's turn never comes.
    await page.addInitScript(() => {
      const repeat = setInterval;
      globalThis.setInterval = (act, pause) => (pause < 10_000 ? repeat(act, pause) : 0);
    });
    await page.reload();
    await shows('.notice', 'not from absent-store');

    await session.append(decision('Ship on Mondays', { supersedes: 'Ship on Fridays' }));
    await texts('.card.hue-violet.holding .label').toEqual(['Ship on Mondays']);
    // Had the backend been asked, it would have failed again.
    await texts('.stage .notice').toEqual([]);

    await session.forget({ citations: [events[0].citation] });
    await texts('.stage h2').toEqual(['Not in this session']);
    await texts('.choices .clamp').toEqual(['Ship on Mondays']);
    expect(await page.textContent('main')).not.toContain(routeOf(page).fact);
    await page.getByRole('link', { name: 'Start from the latest' }).click();
    await texts('.card.centre .label').toEqual(['Ship on Mondays']);
  });

  test('opens on a fact of the other session after a switch', async () => {
    const { workspace, session } = await written([decision('Ship on Fridays')]);
    const other = await openMemory(workspace).session('other');
    await other.append(decision('Deploy by hand'));
    const { page, texts } = await visit(workspace, `view=graph&session=${session.id}`);
    await texts('.card.centre .label').toEqual(['Ship on Fridays']);
    await page.goto(page.url().replace(/#.*/, '#view=graph&session=other'));
    await texts('.card.centre .label').toEqual(['Deploy by hand']);
  });
});
