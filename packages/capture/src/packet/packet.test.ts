import { prepareDraft } from '@zaxy/eventloom';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { capturePacket } from './packet.js';

const stream = (...pieces) =>
  pieces.map((piece) => `data: ${JSON.stringify(piece)}\r\n\r\n`).join('');
const capture = (request, response, more) =>
  capturePacket({
    path: '/v1/chat/completions',
    status: 200,
    durationMs: 1,
    incomplete: false,
    credentials: [],
    request: JSON.stringify(request),
    response: typeof response === 'string' ? response : JSON.stringify(response),
    ...more,
  });

it('keeps only what the user newly said, without private text, images or tool results', () => {
  const messages = [
    { role: 'system', content: 'Be brief' },
    { role: 'user', content: 'Earlier' },
    { role: 'assistant', content: 'Yes' },
    { role: 'tool', content: 'Output' },
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Now<private> this</private>' },
        { type: 'image_url', image_url: { url: 'x' } },
      ],
    },
  ];
  expect(capture({ messages }, {}).payload).toMatchObject({ prompt: 'Now', message_count: 5 });
});

const calls = [{ function: { name: 'search' } }];
const output = [
  { type: 'message', content: [{ text: 'Hi you' }] },
  { type: 'function_call', name: 'search' },
];
it.each([
  [
    'a chat completion',
    {
      choices: [
        { message: { content: 'Hi you', tool_calls: calls } },
        { index: 1, message: { content: 'No' } },
      ],
    },
  ],
  [
    'a streamed one',
    `${stream({ choices: [{ delta: { content: 'Hi' } }] }, { choices: [{ delta: { content: ' you', tool_calls: calls } }] })}data: [DONE]`,
  ],
  ['a response', { output }],
  [
    'a streamed response',
    stream(
      { type: 'response.output_text.delta', delta: 'Hi' },
      { type: 'response.completed', response: { output } },
    ),
  ],
])('reads %s', (_, response) => {
  expect(capture({}, response).payload).toMatchObject({ reply: 'Hi you', tool_calls: ['search'] });
});

it('masks a credential of any shape that an error repeats', () => {
  const { payload } = capture(
    {},
    { error: { message: 'plainwords is wrong' } },
    { credentials: ['plainwords', 'is'] },
  );
  expect(payload.error).toBe('[REDACTED] is wrong');
});

it('makes a storable event of any bodies', () => {
  const key = fc.constantFrom(
    'choices',
    'message',
    'content',
    'messages',
    'input',
    'output',
    'usage',
    'error',
    'model',
  );
  const body = fc.object({ key, maxDepth: 4 });
  fc.assert(
    fc.property(
      body,
      body,
      (request, response) =>
        prepareDraft(capture(request, response)).type === 'llm.packet.completed',
    ),
    { seed: 1 },
  );
});
