import { sha256 } from '@zaxy/eventloom';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { read } from '../../test/read.js';
import { isImportable } from '../index.js';

const chunks = async (text) => (await read(text, { name: 'docs/adr.md' })).events;

describe('documents', () => {
  it('cuts at headings and cites the lines of the file', async () => {
    const text =
      '\uFEFF# ADR 1\r\n\r\n## Choice\r\nPostgres\r\n<private>a\r\nb</private>\r\n\r\n' +
      'Why\r\n---\r\n```sh\r\n# a comment\r\n```\r\n';
    const file = { type: 'document.indexed', path: 'docs/adr.md', sha256: sha256(text) };
    expect(await chunks(text)).toMatchObject([
      { ...file, start_line: 1, end_line: 4, content: '# ADR 1\n\n## Choice\nPostgres' },
      { ...file, start_line: 8, end_line: 12, heading: 'ADR 1 > Why' },
    ]);
  });

  it.each(['\n-----END PRIVATE KEY-----', '\n'])('masks a key and keeps its lines', async (end) => {
    const text = `-----BEGIN PRIVATE KEY-----\n${'Qq'.repeat(32)}${end}\nafter`;
    expect(await chunks(text)).toMatchObject([{ content: '[REDACTED]\n\n\nafter', end_line: 4 }]);
  });

  it('masks a value on the line after its name, where a chunk ends between them', async () => {
    const pair = `- name: DB_PASSWORD\n  value: Summer2024x\n`;
    const stored = await chunks(`${'word '.repeat(7)}\n${pair}`.repeat(300));
    expect(stored.length).toBeGreaterThan(3);
    expect(JSON.stringify(stored)).not.toContain('Summer2024x');
  });

  it('gives an emptied document one empty chunk, to retire the old ones', async () => {
    expect(await chunks('')).toMatchObject([{ content: '', sha256: sha256('') }]);
  });

  it('refuses ignored paths and binary files', async () => {
    const options = { name: 'hr/pay.md', ignoredPaths: ['hr/'] };
    await expect(read('x', options)).rejects.toThrow('ignored path');
    await expect(chunks(Buffer.from([0x89, 0x50, 0, 0]))).rejects.toThrow('not UTF-8');
  });

  it('knows importable files by their extension', () => {
    const names = ['CLAUDE.MD', 'a.jsonl.zst', 'a.json', 'a.ts', 'a.zst'];
    expect(names.filter(isImportable)).toEqual(names.slice(0, 3));
  });

  it('keeps every line exactly once, under its own number', async () => {
    const line = fc.constantFrom('', '# A', '### B', '```', '---', 'text', 'word '.repeat(150));
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 40, size: 'max' }), async (rest) => {
        const lines = ['start', ...rest];
        const found = await chunks(lines.join('\n'));
        for (const { start_line, end_line, content } of found) {
          expect(lines.slice(start_line - 1, end_line).join('\n')).toContain(content);
        }
        const words = (texts) => texts.join('\n').split(/\s+/).filter(Boolean);
        expect(words(found.map(({ content }) => content))).toEqual(words(lines));
      }),
      { seed: 2 },
    );
  });
});
