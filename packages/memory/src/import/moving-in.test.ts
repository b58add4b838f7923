import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';
import { zipOf } from '../../test/zip.js';

const CHAT = '{"role": "user", "content": "The egret port is 81"}\n';
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');

function put(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

async function openImporter() {
  const workspace = await openWorkspace();
  const { cwd, session } = workspace;
  return {
    ...workspace,
    load: (name, content) => (put(join(cwd, name), content), session.import([name])),
    ask: async (query) => (await session.checkout(query)).prompt,
  };
}

describe('archives', () => {
  it('imports the conversations and memories of a zip, and names what it left out', async () => {
    const { load, contents } = await openImporter();
    const memory = {
      id: 'a',
      content: 'Likes the ibis',
      state: 'active',
      metadata: {},
      created_at: null,
    };
    const zip = zipOf({
      'export/': '',
      'export/chat.jsonl': CHAT,
      '__MACOSX/export/._chat.jsonl': '\0\x05',
      'user.json': '{"email": "me@example.com"}',
      'memories.json': JSON.stringify({ memories: [{ ...memory, user_id: 'row' }] }, null, 2),
      'memories.jsonl.gz': gzipSync(lines(memory)),
      'tool-results/1.txt': 'heron',
      'photo.png': 'x',
    });
    expect(await load('Export.ZIP', zip)).toMatchObject({
      imported: 2,
      skipped: 1,
      unreadable: [],
      warnings: [expect.stringContaining(': tool-results/1.txt. Unpack')],
    });
    expect(await contents('egret ibis heron')).toHaveLength(2);
    expect((await load('Export.ZIP', zip)).imported).toBe(0);
  });

  it('takes a gzipped file for the same as the unpacked one, also in a folder', async () => {
    const { cwd, load, session } = await openImporter();
    put(join(cwd, 'chat.jsonl.gz'), gzipSync(`\uFEFF${CHAT}`));
    put(join(cwd, 'notes.md.gz'), gzipSync('Teapots'));
    put(join(cwd, 'package.json'), '{"name": "shop"}');
    expect(await session.import(['.'])).toMatchObject({ imported: 2, unreadable: [] });
    expect(await load('chat.jsonl', CHAT)).toMatchObject({ imported: 0, skipped: 1 });
  });

  const chat = { 'chat.jsonl': CHAT };
  const flood = Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1 << 20, ' '))));
  it.each([
    ['a.zip', 'more than 200 times', zipOf(chat, { size: 2 ** 31 })],
    ['a.zip', 'damaged archive', zipOf(chat, { size: 10 })],
    ['a.zip', 'fails its checksum', zipOf(chat, { checksum: 1 })],
    ['a.zip', 'is encrypted', zipOf(chat, { flags: 1 })],
    ['a.zip', 'damaged archive', zipOf(chat).subarray(0, 90)],
    ['a.zip', 'damaged archive', zipOf({ '../chat.jsonl': CHAT })],
    ['a.zip', 'holds no conversations', zipOf({ 'a.png': 'x' })],
    ['a.zip', 'more than 200 times', zipOf({ 'a.jsonl.gz': flood })],
    ['a.jsonl.gz', 'more than 200 times', flood],
    ['a.jsonl.gz', 'damaged archive', gzipSync(CHAT).subarray(0, 30)],
    ['a.tar.gz', 'Unpack the archive', gzipSync('chat.jsonl\0\0\0')],
  ])('refuses %s: %s', async (name, reason, content) => {
    const { imported, files } = await (await openImporter()).load(name, content);
    expect([imported, files[0].problems]).toEqual([
      0,
      [{ line: 0, reason: expect.stringContaining(reason) }],
    ]);
  });
});

describe("other tools' memories", () => {
  it("makes facts and edges of server-memory's graph", async () => {
    const { load, ask, session } = await openImporter();
    const graph = lines(
      {
        type: 'entity',
        name: 'Billing',
        entityType: 'service',
        observations: ['Remember: always use the heron cluster'],
      },
      { type: 'entity', name: 'Ledger', entityType: 'database', observations: ['Lives in Oslo'] },
      { type: 'relation', from: 'Billing', to: 'Ledger', relationType: 'writes_to' },
    );
    expect((await load('memory.jsonl', graph)).imported).toBe(3);
    expect((await load('memory.json', graph)).imported).toBe(0);
    const prompt = await ask('Where is what Billing writes to?');
    expect(prompt).toContain('fact (from server-memory): Billing writes to Ledger [');
    expect(prompt).toContain('Oslo');
    expect((await session.bootstrap()).prompt).not.toContain('heron');
  });

  it('lets the later wording of a mem0 memory hold, and keeps an erased one out', async () => {
    const { load, ask, session } = await openImporter();
    const memory = { id: 'm1', user_id: 'ada', created_at: '2025-03-02T10:00:00.123456-08:00' };
    const later = lines({
      results: [{ ...memory, memory: 'Prefers the kite editor', updated_at: '2025-04-01' }],
    });
    await load('new.json', later);
    await load('old.json', lines({ results: [{ ...memory, memory: 'Prefers the ibis editor' }] }));
    expect(await ask('Which editor?')).toMatch(
      /^(?![^]*ibis)[^]*fact \(from mem0\): Prefers the kite editor — user: ada/,
    );
    await session.forget({ matching: 'kite' });
    expect((await load('new.json', later)).imported).toBe(0);
  });
});

it("follows Claude Code's memory files, as an agent's notes and not as rules", async () => {
  const home = scratchDir('claude');
  vi.stubEnv('CLAUDE_CONFIG_DIR', home);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { cwd, session, ask } = await openImporter();
  const slug = realpathSync(cwd).replace(/[^A-Za-z\d]/g, '-');
  const folder = join(home, 'projects', slug, 'memory');
  put(join(folder, 'MEMORY.md'), '- [Port](port.md)');
  put(join(folder, 'port.md'), '---\nname: port\n---\nRemember: the egret port is 81');
  put(join(home, 'projects', `${slug}-two`, 'memory/MEMORY.md'), 'The egret port is 99');
  expect(await session.countAgentNotes()).toBe(2);
  await session.importAgentNotes();
  expect(await session.countAgentNotes()).toBe(0);
  expect(await ask('egret port')).toMatch(/document \(an agent's own note\): .*port is 81/);
  expect((await session.bootstrap()).prompt).not.toContain('egret');

  put(join(folder, 'port.md'), 'The egret port is 82');
  rmSync(join(folder, 'MEMORY.md'));
  expect(await session.importAgentNotes()).toMatchObject({
    imported: 1,
    retired: [{ reason: 'deleted' }],
  });
  expect((await ask('egret port')).match(/port is \d+/g)).toEqual(['port is 82']);
  rmSync(folder, { recursive: true });
  expect((await session.importAgentNotes()).retired).toHaveLength(1);
  expect(await ask('egret port')).not.toContain('port is');
});
