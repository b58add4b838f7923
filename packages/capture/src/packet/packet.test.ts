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

const half = stream({ choices: [{ delta: { content: 'Hi' } }] });
const halfResponse = stream({ type: 'response.output_text.delta', delta: 'Hi' });
const halfMessage = stream({ type: 'content_block_delta', delta: { text: 'Hi' } });
const busy = { message: 'Busy' };
it.each([
  ['a chunk', half + stream({ error: busy })],
  ['a chunk, as text', half + stream({ error: 'Busy' })],
  ['a chunk, as a code', half + stream({ error: { code: 'Busy' } })],
  ['a choice', half + stream({ choices: [{ finish_reason: 'error', error: busy }] })],
  ['an error object', `${half}${stream({ object: 'error', ...busy })}data: [DONE]\n\n`],
  ['a named event', `${half}event: error\ndata: {"message":\ndata: "Busy"}\n\n`],
  ['a named event, as text', `${half}event: error\ndata: Busy\n\n`],
  ['a field', `${half}error: {"message":"Busy"}\n\n`],
  ['bare JSON', half + JSON.stringify({ error: busy }, null, 2)],
  ['an event of Responses', halfResponse + stream({ type: 'error', ...busy })],
  [
    'a failed response',
    halfResponse + stream({ type: 'response.failed', response: { error: busy, output: [] } }),
  ],
  ['an event of Messages', `${halfMessage}event: error\n${stream({ type: 'error', error: busy })}`],
])('keeps the text so far, and an error that is streamed in %s', (_, response) => {
  expect(capture({}, response).payload).toMatchObject({ reply: 'Hi', error: 'Busy' });
});

it('says why a response is incomplete', () => {
  const response = { incomplete_details: { reason: 'max_output_tokens' } };
  const { payload } = capture({}, halfResponse + stream({ type: 'response.incomplete', response }));
  expect(payload.error).toContain('max_output_tokens');
});

it.each([
  [half, 'data: [DONE]\n\n'],
  [half, stream({ choices: [{ finish_reason: 'stop' }], error: null })],
  [halfResponse, stream({ type: 'response.completed', response: { error: null } })],
  [halfMessage, stream({ type: 'message_stop' })],
])('tells a stream that stops early from one that ends (case %#)', (start, end) => {
  const read = (response, more) => {
    const { error, incomplete } = capture({}, response, more).payload;
    return [error, incomplete];
  };
  expect(read(start + end)).toEqual([undefined, undefined]);
  expect(read(start)).toEqual([expect.stringContaining('ended before'), true]);
  expect(read(start, { abandoned: true })).toEqual([undefined, true]);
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
