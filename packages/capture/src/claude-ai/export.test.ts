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

const tool = (name, input) => ({ type: 'tool_use', name, input });
const artifact = (command, input) => tool('artifacts', { id: 'plan', command, ...input });

async function repliesOf(...messages) {
  const chat_messages = messages.map((each, at) => ({
    uuid: `m${at}`,
    sender: 'assistant',
    ...(Array.isArray(each) ? { content: each } : each),
  }));
  return (await read(JSON.stringify([{ uuid: 'c', chat_messages }]))).events;
}

it('keeps one version of an artifact for each message that changed it', async () => {
  const events = await repliesOf(
    [{ type: 'text', text: 'Here.' }, artifact('create', { title: 'Plan', content: 'May, Oslo' })],
    [
      artifact('update', { old_str: 'May', new_str: '$& June' }),
      artifact('update', { old_str: 'Rome', new_str: 'Refused' }),
      { type: 'tool_result', is_error: true },
      artifact('update', { old_str: 'Oslo', new_str: 'Bergen' }),
    ],
    [artifact('rewrite', { content: 'Cancelled' })],
  );
  expect(events).toMatchObject([
    { content: 'Here.', record_id: 'claude.ai:c#m0' },
    { role: 'assistant', content: 'Plan\n\nMay, Oslo', version: 1 },
    { content: 'Plan\n\n$& June, Bergen', version: 2 },
    { content: 'Plan\n\nCancelled', version: 3 },
  ]);
  expect(events[3].replaces_records).toEqual(
    expect.arrayContaining([events[1].record_id, events[2].record_id]),
  );
});

it('keeps the files that the assistant wrote, except ignored ones', async () => {
  const events = await repliesOf([
    tool('create_file', { path: '/outputs/plan.md', file_text: 'May' }),
    tool('create_file', { path: '/outputs/.env', file_text: 'HOST=inner' }),
    tool('str_replace', { path: '/outputs/plan.md', old_str: 'May', new_str: 'June' }),
    tool('web_search', { query: 'June', content: 'page' }),
  ]);
  expect(events).toMatchObject([{ content: 'plan.md\n\nJune' }]);
});

it('keeps a message that the assistant composed', async () => {
  const variants = [{ label: 'Brief', subject: 'Late', body: 'We ship in June.' }];
  expect(
    await repliesOf([tool('message_compose_v1', { summary_title: 'Delay', variants })]),
  ).toMatchObject([{ content: 'Delay\n\nLate\n\nWe ship in June.' }]);
});

it('takes inline artifacts and reasoning out of an older reply', async () => {
  const text =
    'Sure.\n\n<antThinking>Worth an artifact.</antThinking>\n\n' +
    '<antArtifact identifier="plan" type="text/markdown" title="Ann\'s plan">\nMay\n</antArtifact>\n\nDone.';
  expect(
    await repliesOf({ text }, [artifact('update', { old_str: 'May', new_str: 'June' })]),
  ).toMatchObject([
    { content: 'Sure.\n\nDone.', replaces_records: ['claude.ai:c#m0'] },
    { content: "Ann's plan\n\nMay", replaces_records: ['claude.ai:c#m0'] },
    { content: "Ann's plan\n\nJune" },
  ]);
});

it.each([
  { text: 'Hmm.', content: [{ type: 'thinking', thinking: 'Hmm.' }, tool('web_search', {})] },
  { text: 'Hmm.', content: [{ type: 'thinking', text: 'Hmm.' }] },
  { text: '<antThinking>Hmm, and it was cut off' },
  { text: '```\nThis block is not supported on your current device yet.\n```' },
])('stores nothing of a reply that said nothing: %j', async (message) => {
  expect(await repliesOf(message)).toEqual([]);
});

it('keeps the edits of an abandoned branch out of the artifact that stands', async () => {
  const edit = (parent_message_uuid, old_str, new_str) => ({
    parent_message_uuid,
    content: [artifact('update', { old_str, new_str })],
  });
  const events = await repliesOf(
    { parent_message_uuid: 'root', content: [artifact('create', { content: 'May, Oslo' })] },
    edit('m0', 'May', 'June'),
    edit('m0', 'Oslo', 'Bergen'),
  );
  expect(events.map(({ content, type }) => content ?? type)).toEqual([
    'May, Oslo',
    'June, Oslo',
    'transcript.undone',
    'May, Bergen',
  ]);
  expect(events[1].replaces_records).toBeUndefined();
  expect(events[3].replaces_records).toContain(events[0].record_id);
});
