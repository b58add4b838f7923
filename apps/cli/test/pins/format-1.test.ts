import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { FileLog, prepareDraft, sealDrafts } from '@zaxy/eventloom';
import { Memory } from '@zaxy/memory';
import { expect, it, onTestFinished } from 'vitest';
import { pinnedWorkspace } from './pin.js';

const HEAD = 'fbe6b3f2a65d1f57019d1b4fb0c0c3c72dcd5580f1037f45325d5cfadc28158c';

async function open() {
  const { cwd, env, log } = pinnedWorkspace();
  const memory = new Memory({ cwd, settings: env, readOnly: true });
  onTestFinished(() => memory.close());
  return { log, session: await memory.session() };
}

it('verifies, with its erasure, and can be extended', async () => {
  const { session } = await open();
  expect((await session.status()).latest_hash).toBe(HEAD);
  await session.append({ type: 'rule.declared', actor: 'user', payload: { rule: 'Test first' } });
  expect(await session.verify()).toMatchObject({
    ok: true,
    total_events: 12,
    erasures: [{ seq: 10, erased_seqs: [4] }],
  });
});

it.each([
  ['a sealed line', 'Use Redis', 'Use Radis', 1],
  ['an erased line', '"payload":{}     ', '"payload":{"a":1}', 4],
])('shows a change to %s', async (_what, before, after, seq) => {
  const { log, session } = await open();
  writeFileSync(log, readFileSync(log, 'utf8').replace(before, after));
  expect(await session.verify()).toMatchObject({ ok: false, broken_at_seq: seq });
});

it('is still what Zaxy writes, byte for byte', async () => {
  const log = new FileLog(dirname(pinnedWorkspace().log), 'shop-default');
  const events = await log.get([{ seq: 1 }, { seq: 2 }, { seq: 3 }]);
  for (const [at, { type, actor, payload, timestamp, line }] of events.entries()) {
    const draft = prepareDraft({ type, actor, payload });
    const [sealed] = sealDrafts([draft], events[at - 1], log.session, Date.parse(timestamp));
    expect(sealed.line).toBe(line);
  }
});

it('gives the known answers', async () => {
  const { session } = await open();
  const factsFor = async (question, asOf) => {
    const { current_facts: facts } = await session.checkout(question, { asOf, detail: true });
    return facts.map(({ citation }) => citation);
  };
  const promptFor = async (question, asOf) => (await session.checkout(question, { asOf })).prompt;

  const question = 'What do we use for the session cache?';
  expect(await factsFor(question)).toEqual(['eventloom://shop-default/events/5#fe63f6d10d60']);
  expect(await factsFor(question, '2025-02-01')).toEqual([
    'eventloom://shop-default/events/1#3fd9ef57bba4',
  ]);
  expect(await promptFor('Can we deploy on a Friday?', '2025-02-01')).toContain('Never deploy');
  expect(await promptFor('Can we deploy on a Friday?')).not.toContain('Never deploy');
  expect(await promptFor('What would survive restarts?')).toContain('Café, 東京 and 🙂');
  expect(await promptFor('How do I indent?')).toContain('tabs');
  expect((await session.verbatim('Where does the courier live?')).items).toEqual([]);
  expect(await session.notes.get('ports')).toMatchObject({ body: 'The shop listens on 8443.' });
  expect(await session.refs()).toMatchObject([{ name: 'refs/tags/launch', target_seq: 10 }]);
});
