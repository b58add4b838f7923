import { expect, it } from 'vitest';
import { read } from '../../test/read.js';

it('reads a claude.ai export, with attachments apart from the words of the human', async () => {
  const attachments = [
    { file_name: 'plan.txt', extracted_content: 'Ship in May' },
    { file_name: '.env', extracted_content: 'HOST=inner' },
  ];
  const content = [
    { type: 'thinking', thinking: 'Hmm.' },
    { type: 'text', text: 'May.' },
  ];
  const chat_messages = [
    { uuid: 'm1', sender: 'human', text: 'When?', content: [], attachments },
    { uuid: 'm2', sender: 'assistant', text: 'Hmm. May.', content },
  ];
  const talk = { uuid: 'c1', created_at: '2026-03-14T09:30:00.000000Z', chat_messages };
  const { format, events } = await read(JSON.stringify([talk]));
  expect(format).toBe('claude.ai');
  expect(events).toMatchObject([
    { role: 'user', content: 'When?', observed_at: '2026-03-14T09:30:00.000Z' },
    { role: 'tool', content: 'Ship in May', speaker: 'plan.txt' },
    { role: 'assistant', content: 'May.', conversation: 'c1' },
  ]);
});

it('marks the messages that an edit left behind as undone', async () => {
  const message = (uuid, parent_message_uuid) => ({
    uuid,
    parent_message_uuid,
    sender: 'human',
    text: uuid,
  });
  const chat_messages = [
    message('a', 'root'),
    message('b', 'a'),
    message('c', 'b'),
    message('d', 'a'),
  ];
  const undoneIn = async (fields) => {
    const { events } = await read(JSON.stringify([{ uuid: 'chat', chat_messages, ...fields }]));
    return events.flatMap(({ type }, at) =>
      type === 'transcript.undone' ? events[at - 1].content : [],
    );
  };
  expect(await undoneIn({})).toEqual(['b', 'c']);
  expect(await undoneIn({ current_leaf_message_uuid: 'c' })).toEqual(['d']);
});
