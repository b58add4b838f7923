import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { idsOf, jsonl, read, said } from '../../test/read.js';

const turns = [
  { role: 'user', content: 'Café at {9}, "sharp"? 用户 \\', timestamp: '2026-03-14T09:30:00Z' },
  { role: 'assistant', content: 'yes', speaker: 'Ada' },
  { role: 'assistant', content: 'yes' },
];
const clean = jsonl(turns);

describe('plain chat', () => {
  it('names turns by conversation and position', async () => {
    const { format, events } = await read(clean);
    expect(format).toBe('chat');
    expect(events[0]).toEqual({
      type: 'transcript.turn',
      source: 'chat',
      conversation: 'file.jsonl',
      observed_at: '2026-03-14T09:30:00.000Z',
      role: 'user',
      content: turns[0].content,
      turn_index: 0,
      record_id: 'chat:file.jsonl#0',
    });
    expect(idsOf(events).slice(1)).toEqual(['chat:file.jsonl#1', 'chat:file.jsonl#2']);
  });

  it.each(
    Object.entries({
      'a byte order mark': `\uFEFF${clean}`,
      'CRLF and blank lines': `\r\n${clean.replaceAll('\n', '\r\n \r\n')}`,
      'no last line end': clean.trimEnd(),
      'UTF-16': Buffer.from(`\uFEFF${clean}`, 'utf16le'),
      'big-endian UTF-16 with no mark': Buffer.from(clean, 'utf16le').swap16(),
      'a comment and a code fence': `// saved\n\`\`\`json\n${JSON.stringify(turns, null, 1)}\n\`\`\``,
      'CR line ends': clean.replaceAll('\n', '\r'),
      'one array': JSON.stringify(turns),
      'an indented array': JSON.stringify(turns, null, 2),
      'indented objects': turns.map((turn) => JSON.stringify(turn, null, 2)).join('\n'),
      'a date in words': clean.replace('2026-03-14T09:30:00Z', 'March 14, 2026 9:30 AM'),
      capitals: clean.replaceAll('"role":"user"', '"Role":"Human"'),
    }),
  )('reads a file with %s', async (_name, content) => {
    expect(await read(content, { chunkSize: 1 })).toEqual(await read(clean));
  });

  it('reports bad lines, and keeps their places for when they are mended', async () => {
    const lines = [...turns, ...turns].map((turn) => JSON.stringify(turn));
    const broken = lines
      .with(0, lines[0].slice(0, -5))
      .with(2, '{"role":"narrator","content":"x"}')
      .with(3, '{"role":"user","content":"x","timestamp":"01/02/2026"}');
    const { events, problems } = await read(broken.join('\n'));
    expect(problems).toEqual([
      [1, 'not a valid JSON object'],
      [3, expect.stringContaining('"narrator"')],
      [4, expect.stringContaining('"01/02/2026"')],
    ]);
    const mended = (await read(lines.join('\n'))).events;
    expect(events).toEqual([mended[1], mended[4], mended[5]]);
  });

  it('goes on after a bad element of an array', async () => {
    const text =
      '[\n{"role":"user","content":"a"},\n{"role":oops},\n7,\n{"role":"user","content":"b"}]';
    const { events, problems } = await read(text);
    expect(said(events, 'user')).toEqual(['a', 'b']);
    expect(problems.map(([line]) => line)).toEqual([3, 4]);
  });

  it('refuses a line past the limit and takes the next', async () => {
    const huge = jsonl([{ role: 'user', content: 'x'.repeat(65 << 20) }]);
    const { events, problems } = await read(clean + huge + clean);
    expect(problems).toEqual([[4, 'longer than 64 MiB']]);
    expect(events).toHaveLength(6);
  });

  it('splits a turn that is too long for one event', async () => {
    const content = 'a long 😀 line\n'.repeat(100_000);
    const { events } = await read(jsonl([{ role: 'user', content }]));
    expect(said(events, 'user').join('')).toBe(content);
    expect(new Set(idsOf(events)).size).toBe(events.length);
  });

  it('refuses a file in no known format, but not an empty one', async () => {
    await expect(read('{"name":"x"}')).rejects.toMatchObject({ code: 'unreadable_file' });
    expect((await read('[]')).events).toEqual([]);
  });

  it('gives every turn its own id, which stays as the file grows', async () => {
    const turn = fc.record(
      {
        role: fc.constantFrom('user', 'assistant'),
        content: fc.string({ unit: 'grapheme' }).map((text) => `.${text}`),
        conversation: fc.constantFrom('a', 'a#1', 7, 'password=hunter2', 'my token'),
        turn_index: fc.nat(3),
      },
      { requiredKeys: ['role', 'content'] },
    );
    await fc.assert(
      fc.asyncProperty(fc.array(turn), fc.nat(9), fc.nat(40), async (all, cut, size) => {
        const { events } = await read(JSON.stringify(all), { chunkSize: size + 1 });
        expect(new Set(idsOf(events)).size).toBe(all.length);
        expect((await read(jsonl(all.slice(0, cut)))).events).toEqual(events.slice(0, cut));
      }),
      { seed: 1 },
    );
  });
});
