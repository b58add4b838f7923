import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Memory } from '@zaxy/memory';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chromiumPath } from './browser.js';
import { CURRENT, writeDemo } from './demo.js';
import { openMemory, serve } from './serve.js';
import { visit } from './visit.js';
import { writeWork } from './work.js';

const decide = (session, decision, more = {}) =>
  session.append({ type: 'decision.made', actor: 'user', payload: { decision, ...more } });

async function withPersonalRule() {
  vi.stubEnv('ZAXY_HOME', scratchDir());
  const personal = new Memory({ personal: true });
  onTestFinished(() => personal.close().then(() => vi.unstubAllEnvs()));
  const payload = { rule: 'Answer in British English' };
  await (await personal.session()).append({ type: 'rule.declared', actor: 'user', payload });
}

test('keeps personal rules from a dashboard that others can reach', async () => {
  await withPersonalRule();
  const [workspace, token] = [await writeDemo(scratchDir()), 'a-long-enough-token'];
  const { url } = await serve(workspace, {
    env: { ZAXY_DASHBOARD_TOKEN: token },
    allowedHosts: ['memory.example.com'],
  });
  const answer = await fetch(`${url}api/briefing`, {
    headers: { authorization: `Bearer ${token}` },
  });
  const { text } = await answer.json();
  expect([text.includes(CURRENT), text.includes('British')]).toEqual([true, false]);
});

describe.skipIf(!chromiumPath)('the overview', () => {
  test('opens on what holds, counted, with lessons and the commands that change them', async () => {
    const { page, texts, shows } = await visit(await writeWork(await writeDemo(scratchDir())), '', {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await texts('.group > h2').toEqual([
      ...['Rules 2', 'Decisions 1', 'Open work 3'],
      expect.stringMatching(/keep asking for 1$/),
      expect.stringMatching(/errors.* 1$/),
      expect.stringMatching(/commands that work here \d$/),
      'Notes and diagnoses 2',
    ]);
    await shows('.beliefs li', 'Prices are whole cents, never floatsrecorded by an agent');
    await shows('.beliefs li', 'npm run db:migrate');
    const decision = page.locator('.beliefs li', { hasText: CURRENT });
    await decision.getByText('Change').click();
    await decision.getByRole('button').first().click();
    await expect
      .poll(() => page.evaluate('navigator.clipboard.readText()'))
      .toMatch(/^zaxy memory invalidate 'e18#\w{4}' --projection-backend builtin$/);
  });

  test('shows the very briefing that a hook gives next, and what each conversation cost', async () => {
    await withPersonalRule();
    const workspace = await writeWork(await writeDemo(scratchDir()));
    const log = () => readFileSync(join(workspace, '.eventloom/bookshop-default.jsonl'), 'utf8');
    const before = log();
    const { page, texts, shows } = await visit(workspace);
    await shows('.briefing pre', 'Answer in British English');
    await shows('[aria-label^=Personal] li', 'Answer in British English');
    await shows('.activity', 'No agent has been given any of this memory yet');
    const [shown, cost] = [
      await page.textContent('.briefing pre'),
      await page.textContent('.briefing .count'),
    ];
    expect(log()).toBe(before);

    const session = await openMemory(workspace).session();
    expect(
      await session.recall({ kind: 'start', reason: 'startup', conversation: 'accents' }),
    ).toBe(shown);
    await texts('.activity td').toEqual([
      expect.stringContaining('Brontë'),
      '1',
      cost.replace(' tokens', ''),
    ]);
    await page.locator('.briefing .cite', { hasText: 'personal:' }).click();
    await texts('.inspector .headline').toEqual(['Answer in British English']);
  });

  test('marks what is stale or in conflict, and names authors', async () => {
    const remote = scratchDir();
    execFileSync('git', ['init', '--quiet', '--bare', remote]);
    const [mine, theirs] = [scratchDir(), scratchDir()];
    const [own, other] = [await openMemory(mine).session(), await openMemory(theirs).session()];
    const sync = async (session, author) => {
      vi.stubEnv('GIT_AUTHOR_NAME', author);
      await session.sync({ remote, yes: true, trust: ['all'] });
      vi.unstubAllEnvs();
    };
    writeFileSync(join(mine, 'cache.ts'), 'before');
    await decide(own, 'Cache for a minute', { files: ['cache.ts'] });
    writeFileSync(join(mine, 'cache.ts'), 'after');
    await decide(own, 'Use Redis');
    await sync(own, 'Alice');
    await sync(other, 'Bob');
    await decide(other, 'Use Valkey', { supersedes: 'Use Redis' });
    await decide(own, 'Use SQLite', { supersedes: 'Use Redis' });
    await sync(other, 'Bob');
    await sync(own, 'Alice');

    const { page, texts } = await visit(mine);
    await texts('.beliefs li').toEqual([
      expect.stringMatching(/Use SQLiteIn conflict with Bob’sAlice/),
      expect.stringMatching(/Use ValkeyIn conflict with Alice’sBob/),
      expect.stringMatching(/Cache for a minute.*May be stale/),
    ]);
    await page.locator('.beliefs .cite').last().click();
    await texts('.versions .badge').toEqual(['May be stale']);
  });

  test('says how many of a long list it shows, and shows more', async () => {
    const workspace = scratchDir();
    const session = await openMemory(workspace).session();
    for (let plan = 1; plan <= 12; plan++) await decide(session, `Plan ${plan}`);
    const { page, texts } = await visit(workspace);
    await texts('.more').toEqual(['5 of 12Show more']);
    await page.getByRole('button', { name: 'Show more' }).click();
    await texts('.beliefs .clamp').toHaveLength(12);

    const log = join(workspace, '.eventloom', `${session.id}.jsonl`);
    writeFileSync(log, readFileSync(log, 'utf8').replace('Plan 7', 'Plan X'));
    await texts('.group .notice').toEqual([expect.stringContaining('Seal broken: 1')]);
  });
});
