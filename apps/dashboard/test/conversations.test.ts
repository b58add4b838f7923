import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath } from './browser.js';
import { openMemory } from './serve.js';
import { visit } from './visit.js';
import { SEARCH_REQUEST, TAX_REQUEST, writeWork } from './work.js';

const IN_UTC = { timezoneId: 'UTC', locale: 'en-US' };
let work;

describe.skipIf(!chromiumPath)('conversations', () => {
  beforeAll(async () => {
    work = await writeWork(scratchDir());
  });

  test('are listed by when they took place, and read as transcripts with the work folded', async () => {
    const { page, texts, shows } = await visit(work, 'view=conversations', IN_UTC);
    await texts('.listing .title').toEqual([
      SEARCH_REQUEST,
      TAX_REQUEST,
      expect.stringMatching(/^Shipping/),
    ]);
    await shows('.listing > a', 'Oct 16, 2025, 09:19 · Claude Code · fix/taxtotal.ts, price.ts');
    await page.getByRole('searchbox').fill('fix/tax');
    await shows('.tally', '1 conversation found');
    await page.locator('.listing > a').click();
    await texts('.work > summary').toEqual([
      '3 commands, 1 edit1 failed',
      '1 editUndone by the user',
    ]);
    await shows('.step.user.undone', 'Also switch every price to floats');
    expect(await page.getByText('41 passed').isVisible()).toBe(false);
    await page.locator('.work > summary').first().click();
    await page.locator('.call > summary').nth(3).click();
    expect(await page.getByText('41 passed').isVisible()).toBe(true);
  });

  test('lead from a file to each request that changed it, and back to that place', async () => {
    const { page, texts } = await visit(work, 'view=conversations&list=files');
    await page.getByRole('link', { name: 'total.ts' }).click();
    await texts('.change .user .prose').toEqual([TAX_REQUEST, expect.stringMatching(/^Shipping/)]);
    await texts('.change pre').toEqual([
      expect.stringContaining('Math.round'),
      expect.stringContaining('4000'),
    ]);
    await page.locator('.change > .meta a').first().click();
    await texts('.step.here pre').toEqual([expect.stringContaining('Math.round')]);
    expect(await page.locator('.step.here pre').isVisible()).toBe(true);
  });

  test('show injected memory in its place, without what was erased since', async () => {
    const workspace = scratchDir();
    const session = await openMemory(workspace).session();
    const say = (role, content) =>
      session.append({
        type: 'transcript.turn',
        actor: role,
        payload: { role, content, conversation: 'now' },
      });
    const rule = await session.append({
      type: 'rule.declared',
      actor: 'user',
      payload: { rule: 'Ask Zebulon first' },
    });
    await session.recall({ kind: 'start', reason: 'startup', conversation: 'now' });
    await writeWork(workspace);
    const query = 'Why were totals a cent short?';
    await say('user', query);
    await session.recall({ kind: 'prompt', query, conversation: 'now' });
    await say('assistant', 'Tax was rounded for each line.');
    const fact = await session.append({
      type: 'decision.made',
      actor: 'assistant',
      payload: { decision: 'Round once' },
    });

    const { page, texts, shows } = await visit(workspace, `view=timeline&event=e${fact.seq}`);
    await page.getByRole('link', { name: 'Show the conversation of that time' }).click();
    await texts('.transcript > .step').toEqual([
      expect.stringMatching(
        /^Zaxy The briefing at the start: 1 memory, \d+ tokens.*Ask Zebulon first/,
      ),
      expect.stringContaining(query),
      expect.stringMatching(/^Zaxy Recalled for this prompt: .*Totals are a cent short/),
      expect.stringContaining('Tax was rounded for each line.'),
    ]);
    await session.forget({ citations: [rule.citation] });
    await shows('.told', 'Erased since');
    expect(await page.textContent('body')).not.toContain('Zebulon');
  });

  test('look behind a bare "continue", show commits and stale facts, and keep the focus on a phone', async () => {
    const workspace = await writeWork(scratchDir());
    const session = await openMemory(workspace).session();
    const [path, conversation] = ['src/cart/total.ts', 'accents'];
    const commit = { git_commit: 'a'.repeat(40), author: 'A', message: 'Tidy the totals' };
    await session.appendAll([
      {
        type: 'transcript.turn',
        actor: 'user',
        payload: { role: 'user', content: SEARCH_REQUEST, conversation },
      },
      {
        type: 'transcript.turn',
        actor: 'assistant',
        payload: { role: 'assistant', content: 'Shall I?', conversation },
      },
      {
        type: 'transcript.turn',
        actor: 'user',
        payload: { role: 'user', content: 'continue', conversation },
      },
      { type: 'file.edit.applied', actor: 'assistant', payload: { path, conversation } },
      {
        type: 'git.committed',
        actor: 'git',
        payload: { ...commit, modified: [path, 'src/totals.md'] },
      },
      { type: 'decision.made', actor: 'user', payload: { decision: 'Round once', files: [path] } },
    ]);
    writeFileSync(join(workspace, path), 'changed');
    const { page, texts, shows } = await visit(
      workspace,
      'view=conversations&list=files&find=total',
      { viewport: { width: 400, height: 740 } },
    );
    await texts('.listing .title').toEqual(['total.ts', 'totals.md']);
    await page.getByRole('link', { name: 'total.ts' }).press('Enter');
    await shows('.step.fact', 'May be stale');
    await shows('.step.commit', 'Tidy the totals');
    await texts('.change:nth-child(2) .user .prose').toEqual([SEARCH_REQUEST, 'continue']);
    await texts('.reader:focus h2').toEqual([path]);
    await page.getByRole('link', { name: 'Back to the list' }).press('Enter');
    await texts('.listing > a:focus .title').toEqual(['total.ts']);
  });

  test('open a long one at the part that holds an event', async () => {
    const workspace = scratchDir();
    const turn = (_, at) => ({
      type: 'transcript.turn',
      actor: 'user',
      payload: { role: 'user', content: `Turn ${at + 1}.`, conversation: 'long' },
    });
    await (await openMemory(workspace).session()).appendAll(Array.from({ length: 620 }, turn));
    const { page, shows } = await visit(workspace, 'view=timeline&event=e600');
    await page.getByRole('link', { name: 'Show in its conversation' }).click();
    await shows('.step.here', 'Turn 600.');
    await expect
      .poll(async () => (await page.locator('.step.here').boundingBox()).y)
      .toBeLessThan(860);
    await page.getByRole('link', { name: 'Earlier' }).first().click();
    await shows('.more', 'Part 1 of 2');

    const scrolled = () => page.locator('.reader').evaluate((reader) => reader.scrollTop);
    await page.locator('.reader').evaluate(
      (reader) =>
        new Promise((done) => {
          reader.addEventListener('scroll', done);
          reader.scrollTo(0, 2500);
        }),
    );
    await page.getByRole('link', { name: 'Timeline' }).click();
    await shows('.row', 'Turn 620.');
    await page.goBack();
    await expect.poll(scrolled).toBe(2500);
  });
});
