// Each log here holds what release 0.1 stored, which masked other text than is masked now.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog, sealDrafts, sha256 } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { openSession } from './workspace.js';

const TIME = '2026-03-14T09:30:00Z';
const VALUE = 'xK9fjq2LmZpQ7vB3';

/** The lines are sealed by hand, because appending them would mask them anew. */
async function openWith(payloads) {
  const cwd = scratchDir();
  const directory = join(cwd, '.eventloom');
  await new FileLog(directory, 'shop').append([{ type: 'a.b', actor: 'a', payload: {} }]);
  const drafts = payloads.map((payload) => ({
    type: 'transcript.turn',
    actor: 'user',
    payload: { role: 'user', observed_at: TIME, ...payload },
    security: { sensitivity: 'public', redacted_paths: [] },
  }));
  const lines = sealDrafts(drafts, undefined, 'shop', 0).map(({ line }) => `${line}\n`);
  writeFileSync(join(directory, 'shop.jsonl'), lines.join(''));
  const { session } = await openSession({ cwd });
  const path = join(cwd, 'talk.jsonl');
  async function imported(records) {
    writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    return (await session.import([path])).imported;
  }
  return { session, imported };
}

const [ONCE_MASKED, NOW_MASKED] = ['The password is never logged', `ENV API_TOKEN ${VALUE}`];

it.each([
  [ONCE_MASKED, 'The password is [REDACTED] logged', `${sha256(ONCE_MASKED).slice(0, 32)}#0`],
  [NOW_MASKED, NOW_MASKED, `${NOW_MASKED}#0`],
  ['My password is rejected', 'My password is rejected', 'My password is [REDACTED]'],
])('adds only the new turns of the chat "%s"', async (conversation, stored, id) => {
  const { session, imported } = await openWith([
    { source: 'chat', conversation: stored, turn_index: 0, record_id: `chat:${id}`, content: 'Hi' },
  ]);
  const turns = ['Hi', 'More', 'Again'].map((content) => ({ conversation, role: 'user', content }));
  expect(await imported(turns.slice(0, 1))).toBe(0);
  expect(await imported(turns.slice(0, 2))).toBe(1);
  expect(await imported(turns)).toBe(1);
  await session.forget({ citations: ['e1'] });
  expect(await imported(turns)).toBe(0);
});

const hooked = (content) => ({
  source: 'claude-code',
  conversation: 'talk',
  record_id: 'claude-code:0123456789abcdef',
  provisional: true,
  content,
});
const record = (content, uuid, timestamp = TIME) => ({
  type: 'user',
  sessionId: 'talk',
  uuid,
  timestamp,
  message: { role: 'user', content },
});

const TURNS = [
  [ONCE_MASKED, 'The password is [REDACTED] logged'],
  ['Why --- PASS: TestLoginWithTheLongName2FA?', 'Why --- PASS: [REDACTED]'],
  [NOW_MASKED, NOW_MASKED],
  [`password: SecretStr\n${NOW_MASKED}`, `password: [REDACTED]\n${NOW_MASKED}`],
];

it.each(TURNS)('pairs %j with what a hook stored, and with nothing else', async (said, stored) => {
  const { imported } = await openWith([hooked(stored)]);
  const other = record('The password is in the safe', 'other');
  expect(await imported([other])).toBe(1);
  expect(await imported([other, record(said, 'same')])).toBe(0);
});

it.each(TURNS)('does not bring back %j once it is erased', async (said, stored) => {
  const { session, imported } = await openWith([hooked(stored)]);
  await session.forget({ citations: ['e1'] });
  expect(await imported([record(said, 'same')])).toBe(0);
  expect(await imported([record(said, 'later', '2026-03-15T09:30:00Z')])).toBe(1);
});
