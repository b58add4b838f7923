import { expect, it } from 'vitest';
import { read } from '../../test/read.js';

const node = (parent, role, text, extra) => ({
  parent,
  message: { author: { role }, content: { parts: [{ asset_pointer: 'image' }, text] }, ...extra },
});

it('reads the branch of a ChatGPT conversation that was on screen', async () => {
  const mapping = {
    root: { parent: 'kept', message: null },
    hidden: node('root', 'user', 'x', { metadata: { is_visually_hidden_from_conversation: true } }),
    ask: node('hidden', 'user', 'Which port?', { create_time: 1773480600.5 }),
    search: node('ask', 'assistant', 'query', { recipient: 'web' }),
    result: node('search', 'tool', 'page'),
    kept: node('result', 'assistant', '8080\uE200cite\uE202turn0\uE201'),
    retried: node('ask', 'assistant', '80'),
  };
  const talk = { id: 'c1', create_time: 1773480000, current_node: 'kept', mapping };
  const { format, events, problems } = await read(JSON.stringify([talk, { id: 'c2' }]));
  expect(format).toBe('chatgpt');
  expect(events).toMatchObject([
    { role: 'user', content: 'Which port?', observed_at: '2026-03-14T09:30:00.500Z' },
    { role: 'assistant', content: '8080', turn_index: 1, record_id: 'chatgpt:c1#kept' },
  ]);
  expect(problems).toHaveLength(1);
});
