import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jsonl, read } from '../../test/read.js';

const billing = { name: 'Billing', entityType: 'service', observations: ['Runs on heron', ' '] };
const ledger = { name: 'Ledger', entityType: 'database', observations: [] };
const edge = { from: 'Billing', to: 'Ledger', relationType: 'writes_to' };
const memory = { id: 'm1', memory: 'Likes the heron', user_id: 'ada', created_at: '2026-03-02' };
const messages = [
  { role: 'user', content: 'The heron?' },
  { role: 'assistant', content: [{ type: 'text', text: 'Grey.' }] },
];
const RECORDS = {
  'server-memory': [
    { type: 'entity', ...billing },
    { type: 'entity', ...ledger },
    { type: 'relation', ...edge },
  ],
  mem0: [{ results: [memory, { ...memory, id: 'm2' }] }],
  chat: [{ messages }],
};
const textsOf = ({ events }) => events.map(({ text, content }) => text ?? content);

describe.each(Object.entries(RECORDS))('a %s file', (format, records) => {
  const clean = jsonl(records);

  it.each(
    Object.entries({
      'a byte order mark, CRLF and blank lines': `\uFEFF\r\n${clean.replaceAll('\n', '\r\n\r\n')}`,
      'an indented array': JSON.stringify(records, null, 2),
      'indented objects': records.map((each) => JSON.stringify(each, null, 2)).join('\n'),
      'a line for each entry': clean.replaceAll('[{', '[\n{').replaceAll('},{', '},\n{'),
      'the first entry on the first line': clean.replaceAll('},{', '},\n{'),
      gzip: gzipSync(clean),
    }),
  )('is read with %s', async (_name, content) => {
    expect(await read(content, { chunkSize: 1 })).toEqual({ ...(await read(clean)), format });
  });

  it('is read on past any value in any field', async () => {
    const entry =
      format === 'chat'
        ? messages[0]
        : format === 'mem0'
          ? memory
          : { ...billing, ...edge, type: 'entity' };
    const field = fc.constantFrom(...Object.keys(entry), 'state', 'relations', 'entities');
    const property = fc.asyncProperty(field, fc.jsonValue({ maxDepth: 2 }), async (name, value) => {
      const odd = { ...entry, [name]: value };
      const lists = { messages: [odd, value], results: [odd, value], entities: [odd, value] };
      const texts = textsOf(await read(jsonl([...records, odd, lists, ...records])));
      expect(texts.at(-1)).toBe(textsOf(await read(clean)).at(-1));
    });
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });
});

it("reads server-memory's file and its `read_graph` alike", async () => {
  const file = await read(jsonl(RECORDS['server-memory']));
  expect(textsOf(file)).toEqual([
    'Billing (service): Runs on heron',
    'Ledger (database)',
    'Billing writes to Ledger',
  ]);
  expect(await read(jsonl([{ entities: [billing, ledger], relations: [edge] }]))).toEqual(file);
});

it("reads mem0's lists, less what was put away, and reports a bad entry by its place", async () => {
  const results = [
    { ...memory, expiration_date: '2027-01-01' },
    { ...memory, created_at: '01/02/2026' },
    { ...memory, state: 'deleted' },
    'heron',
  ];
  const relations = [{ source: 'ada', relationship: 'works_at', target: 'shop' }];
  const { events, problems } = await read(jsonl([{ results, relations }]));
  expect(events).toMatchObject([
    {
      text: 'Likes the heron',
      user: 'ada',
      observed_at: '2026-03-02T00:00:00.000Z',
      expires_at: '2027-01-01T00:00:00.000Z',
    },
    { text: 'ada works at shop' },
  ]);
  expect(problems).toEqual([
    [1, expect.stringMatching(/^memory 2: "01\/02\/2026" is not a clear date/)],
    [1, 'memory 4: not an object'],
  ]);
  expect(textsOf(await read(JSON.stringify([memory])))).toEqual(['Likes the heron']);
  await expect(read('{"id": "small", "memory": "512Mi"}')).rejects.toThrow('no format');
  await expect(read(`{"results": [${JSON.stringify(memory)},]}`)).rejects.toThrow('no valid JSON');
});

it('keeps each list of messages a conversation, and each message in its place', async () => {
  const calls = { role: 'assistant', tool_calls: [] };
  const second = {
    title: 'New chat',
    messages: [{ role: 'narrator', content: 'x' }, calls, ...messages],
  };
  const { events, problems } = await read(
    `${jsonl([{ messages }])}{"messages": [{"ro\n${jsonl([second])}`,
  );
  expect(events.map(({ record_id: id }) => id.replace('chat:file.jsonl', ''))).toEqual([
    '#0',
    '#1',
    ':3#2',
    ':3#3',
  ]);
  expect(problems).toEqual([
    [2, 'not a valid JSON object'],
    [3, expect.stringMatching(/^message 1: role is "narrator"/)],
  ]);
});
