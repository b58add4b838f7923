import { expect, it } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

it('names a current decision that the new one resembles', async () => {
  const { decide } = await openWorkspace();
  const first = await decide('Use Redis for the session cache');
  expect((await decide('Use tabs for indentation')).similar).toBeUndefined();
  expect((await decide('Use Memcached for the session cache')).similar).toMatchObject([
    { citation: first.citation },
  ]);
  const again = await decide('Use Memcached for the session cache', { supersedes: first.citation });
  expect(again.similar).toBeUndefined();
  expect(again.superseded).toHaveLength(2);
});

it('says what was masked, and when supersedes names nothing', async () => {
  const { decide } = await openWorkspace();
  expect(
    await decide('Rotate it', { rationale: 'my password is hunter2', supersedes: 'Keep it' }),
  ).toMatchObject({
    masked: ['rationale'],
    warnings: [expect.stringContaining('"Keep it"')],
  });
});

it.each([
  [{ valid_from: 'next Tuesday' }, 'invalid_request'],
  [{ supersedes: { name: 'x' } }, 'invalid_request'],
  [{ supersedes: 'e9#abcd' }, 'not_found'],
  [{ supersedes: 'eventloom://other/events/1#abcd' }, 'not_found'],
])('refuses %j and stores nothing', async (fields, code) => {
  const { decide, session } = await openWorkspace();
  await expect(decide('Use Redis', fields)).rejects.toMatchObject({ code });
  expect((await session.status()).event_count).toBe(0);
});
