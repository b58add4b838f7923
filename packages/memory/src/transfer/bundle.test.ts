import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { openSession } from '../../test/workspace.js';

const logPath = ({ cwd }) => join(cwd, '.eventloom/shop.jsonl');
const logText = (opened) => readFileSync(logPath(opened), 'utf8');

async function bundleOf({ session }, change = (text) => text) {
  let text = '';
  for await (const piece of (await session.exportBundle()).text) text += piece;
  const path = join(scratchDir(), 'shop.jsonl');
  writeFileSync(path, change(text));
  return path;
}

async function source() {
  const opened = await openSession();
  await opened.decide('Use Redis');
  await opened.decide('Use Valkey', { supersedes: 'Use Redis' });
  await opened.say('caf\u00e9 \u2028 \u202e Zanzibar');
  await opened.session.setRef('v1');
  return opened;
}

describe('a bundle', () => {
  it.each([
    ['as written', undefined],
    ['with a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`],
  ])('restores the log byte for byte, %s', async (_name, change) => {
    const [from, to] = [await source(), await openSession()];
    const path = await bundleOf(from, change);
    expect(await to.session.import([path])).toMatchObject({
      imported: 4,
      files: [{ format: 'zaxy-bundle' }],
    });
    expect(logText(to)).toBe(logText(from));
    expect(await to.session.refs()).toHaveLength(1);
    expect(await to.session.import([path])).toMatchObject({ imported: 0, skipped: 4 });
  });

  it('carries an erasure, which an older bundle does not undo', async () => {
    const [from, to, fresh] = [await source(), await openSession(), await openSession()];
    const older = await bundleOf(from);
    await to.session.import([older]);
    await from.session.forget({ matching: 'zanzibar' });
    for (const each of [to, fresh]) {
      await each.session.import([await bundleOf(from), older]);
      expect(logText(each)).toBe(logText(from));
    }
  });

  const without = (index) => (text) => text.split('\n').toSpliced(index, 1).join('\n');
  it.each([
    ['cut off: it holds 3 of its 4 events', (text) => text.split('\n').slice(0, 4).join('\n')],
    ['cut off: it holds 3 of its 4 events', (text) => text.slice(0, -200)],
    ['cut off: it holds 3 of its 4 events', without(4)],
    ['cut off: its closing line is missing', without(5)],
    ['broken at event 2', (text) => text.replace('Valkey', 'Dragon')],
    [
      'changed after it was made',
      (text) => text.replace('"session_id":"shop"', '"session_id":"x"'),
    ],
    ['changed after it was made', (text) => `${text}{}\n`],
  ])('is refused whole when %s', async (reason, change) => {
    const to = await openSession();
    await expect(to.session.import([await bundleOf(await source(), change)])).rejects.toThrow(
      reason,
    );
    expect(existsSync(logPath(to))).toBe(false);
  });

  it('is not mixed into another history, nor made from a broken one', async () => {
    const [from, to] = [await source(), await openSession()];
    await to.decide('Use Kafka');
    await expect(to.session.import([await bundleOf(from)])).rejects.toMatchObject({
      code: 'log_diverged',
    });
    writeFileSync(logPath(from), logText(from).replace('Valkey', 'Dragon'));
    await expect(bundleOf(from)).rejects.toThrow('broken at event 2');
  });
});

describe('the facts as Markdown', () => {
  it('lists what holds, cited, with stored markup as text', async () => {
    const { session, append } = await source();
    const { citation } = await append('rule.declared', {
      rule: 'Keep max_tokens\n# <b>low</b> ![x](y)',
    });
    const { markdown, facts } = await session.exportFacts();
    expect(facts.map(({ entity_type: type }) => type)).toEqual(['decision', 'rule']);
    expect(markdown).not.toContain('Redis');
    expect(markdown).toContain(
      `: Keep max_tokens # \\<b>low\\</b> !\\[x\\](y) (\`${citation}\`)\n`,
    );
  });
});
