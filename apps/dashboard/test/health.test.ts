import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { clientChecks } from '@zaxy/memory/setup';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { chromiumPath } from './browser.js';
import { writeDemo } from './demo.js';
import { CLI_FOLDER, decide, hurry, importTranscript, newProject } from './project.js';
import { openMemory, serve } from './serve.js';
import { visit } from './visit.js';

const logOf = (workspace) => join(workspace, '.eventloom/bookshop-default.jsonl');

/** Health as `zaxy dashboard` serves it, which also checks the agents' settings. */
async function visitHealth(workspace) {
  const visited = await visit(workspace);
  const { url } = await serve(workspace, { cliFolder: CLI_FOLDER });
  await visited.page.goto(`${url}#view=health`);
  const step = (subject) =>
    visited.page.locator('.findings li', { hasText: subject }).locator('.command code').innerText();
  return { ...visited, step };
}

describe.skipIf(!chromiumPath)('the chain', () => {
  test('names the event at which it is broken', async () => {
    const workspace = await writeDemo(scratchDir());
    const text = readFileSync(logOf(workspace), 'utf8');
    writeFileSync(
      logOf(workspace),
      text.replace('whole cents', 'whole euros').replace(/.*npm install.*/, 'garbage'),
    );
    const { page, shows } = await visit(workspace, 'view=timeline&event=e2');
    await shows('.states', 'Chain broken at event 2');
    await shows('.inspector', 'Seal broken');
    await shows('.row', 'This line of the log cannot be read');
    await page.keyboard.press('6');
    await shows('.findings li:has(.bad)', 'is broken at event 2');
    await shows('.findings .command', 'zaxy verify');
    expect(await page.locator('.notice.good').count()).toBe(0);
  });

  test('is checked again when a line is edited or removed, and when it is put back', async () => {
    const workspace = await writeDemo(scratchDir());
    const text = readFileSync(logOf(workspace), 'utf8');
    const { page, shows } = await visit(workspace, 'view=health&event=e2');
    await shows('.tile', '24 seals checked');
    writeFileSync(logOf(workspace), text.replace('whole cents', 'whole euros'));
    await shows('.states', 'Chain broken at event 2');
    await shows('.inspector', 'Seal broken');
    await hurry(page);
    for (const [changed, state] of [
      [text, 'Chain verified'],
      [text.replace(/.*npm install.*\n/, ''), 'Chain broken at event 11'],
      [text, 'Chain verified'],
      [text.replace(/.*\n$/, ''), 'Event 24 is missing'],
    ]) {
      writeFileSync(logOf(workspace), changed);
      await shows('.states', state);
    }
    await shows('.findings li:has(.warn)', 'cut short');
  });

  test('stays verified when its newest event is erased', async () => {
    const workspace = await writeDemo(scratchDir());
    const { page, texts, shows } = await visit(workspace, 'view=health');
    await shows('.tile', '24 seals checked');
    await (await openMemory(workspace).session()).forget({ matching: 'gift cards are next' });
    await hurry(page);
    await shows('.tile', '1 erasure');
    await texts('.states .good').toContain('Chain verified');
  });

  test('of a long log is not read at every append, nor called verified meanwhile', async () => {
    const workspace = scratchDir();
    const log = new FileLog(join(workspace, '.eventloom'), 'long-default');
    const beat = (word) => ({ type: 'hook.heartbeat', actor: 'agent', payload: { word } });
    await log.append([beat('cents'), ...Array.from({ length: 2000 }, () => beat('other'))]);
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now());
    const session = await openMemory(workspace).session();
    const verify = vi.spyOn(Object.getPrototypeOf(session), 'verify');
    onTestFinished(() => void vi.restoreAllMocks());
    const { page, shows } = await visit(workspace, 'view=health');
    await shows('.states .good', 'Chain verified');
    await hurry(page);
    await log.append([beat('new')]);
    await shows('.states .plain', 'Last verified');
    expect(verify).toHaveBeenCalledTimes(1);

    await page.getByRole('button', { name: 'Check again' }).click();
    await shows('.tile', '2,002 seals checked');
    await shows('.states .good', 'Chain verified');

    // A file that grew by no event is read at once.
    const text = readFileSync(log.location, 'utf8');
    writeFileSync(log.location, text.replace('cents', 'dollars'));
    await shows('.states', 'Chain broken at event 1');
    writeFileSync(log.location, text);
    await shows('.states .good', 'Chain verified');

    // An edit that comes with an append looks like growth, until the next pass.
    await log.append([beat('newer')]);
    writeFileSync(log.location, readFileSync(log.location, 'utf8').replace('cents', 'euros'));
    clock.mockReturnValue(Date.now() + 60_000);
    await shows('.states', 'Chain broken at event 1');
  });
});

describe.skipIf(!chromiumPath)('Health', () => {
  test('agrees with doctor after an import, and its next step connects an agent', async () => {
    const project = newProject();
    vi.stubEnv('HOME', project.home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const session = await importTranscript(project.root);
    await session.append({ type: 'rule.declared', actor: 'user', payload: { rule: 'Use tabs' } });
    const { page, texts, shows, step } = await visitHealth(project.root);
    await shows('.tile', 'Last recorded liveNever');
    await shows('.agents', 'No agent is connected');
    const { checks } = await session.doctor(clientChecks(CLI_FOLDER));
    const said = (isOk) =>
      checks
        .filter(({ name }) => !['files', 'hooks', 'mcp'].includes(name))
        .filter(({ status }) => (status === 'ok') === isOk)
        .map(({ message }) => message.replaceAll('`', ''));
    expect(said(false)).toHaveLength(2);
    await texts('.findings:not(.agents) li:has(.warn, .bad) p:first-child').toEqual(said(false));
    await texts('.passed p').toEqual(said(true));
    await shows('.findings li', 'not tried whether the log can be written, the hooks run and');

    for (const subject of ['Not checked', 'Not in use', 'No work has', '--mcp-client'])
      project.run(await step(subject));
    await page.getByRole('button', { name: 'Check again' }).click();
    await shows('.agents', 'Claude CodeRecords and is briefed by the hooks');
    await shows('.tile', 'Last lookupJust now');
    await texts('.agents').not.toContainEqual(expect.stringContaining('never been used'));
    await session.append({ type: 'hook.session_started', actor: 'zaxy-hook', payload: {} });
    await hurry(page);
    await shows('.tile', 'Last recorded liveJust now');
    await shows('.notice.good', 'None');
  });

  test('warns of a fact whose file has changed, with a command for its session', async () => {
    const { root, run } = newProject();
    const session = await openMemory(root).session('other');
    for (const file of ['kept.ts', 'changed.ts']) {
      writeFileSync(join(root, file), 'before');
      await session.append(decide(`About ${file}`, { files: [file] }));
    }
    writeFileSync(join(root, 'changed.ts'), 'after');
    const { page, texts } = await visit(root, 'view=health&session=other');
    const stale = '.findings li:has(.cite)';
    await texts(stale).toEqual([expect.stringContaining('changed.ts” may be stale')]);
    await texts('.command code').toContain('zaxy init');
    run(await page.locator(`${stale} .command code`).innerText());
    await hurry(page);
    await texts(stale).toEqual([]);
  });

  test('leaves a model uncalled, and says so', async () => {
    const env = { EMBEDDING_PROVIDER: 'hash' };
    const { page, shows } = await visit(await writeDemo(scratchDir()), 'view=health', { env });
    await shows('.findings li', 'the search models answer');
    expect(await page.textContent('main')).not.toContain('Search models');
  });
});
