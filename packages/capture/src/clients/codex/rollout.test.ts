import { sharedPath } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { call, envelope, event, idAt, meta } from '../../../test/codex.js';
import { idsOf, jsonl, read, readSample, said, sourceOf } from '../../../test/read.js';
import { transcriptCwd } from '../../index.js';

const header = meta(idAt(0));
const message = (role, text) => ({
  type: 'message',
  role,
  content: [{ type: 'input_text', text }],
});
const turn = (seconds, text, writtenAt = seconds) => [
  event('task_started', { turn_id: idAt(seconds) }, writtenAt),
  envelope('response_item', message('user', text), writtenAt),
  event('user_message', { message: text }, writtenAt),
  event('agent_message', { message: `Did: ${text}` }, writtenAt),
];
const eventsOf = async (...records) => (await read(jsonl(records.flat()))).events;

/** A Zstandard frame of raw blocks, which takes no compressor to make. */
function zstdFrame(text) {
  const block = Buffer.alloc(3);
  block.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), block, Buffer.from(text)]);
}

describe('Codex rollouts', () => {
  it('reads the generation with no envelope', async () => {
    const output = JSON.stringify({
      output: 'no',
      metadata: { exit_code: 3, duration_seconds: 2 },
    });
    const text = jsonl([
      { id: idAt(0), timestamp: '2025-08-01T10:00:00Z', instructions: null },
      { record_type: 'state' },
      message('user', '<environment_context>\n<cwd>/work/shop</cwd>\n</environment_context>'),
      message('user', '# AGENTS.md instructions for /work/shop\nBe brief'),
      message('user', 'Build it'),
      ...call(1, 'shell', { command: ['bash', '-lc', 'make'] }, output).map((r) => r.payload),
      message('assistant', 'It fails'),
    ]);
    expect((await read(text)).events).toMatchObject([
      { role: 'user', content: 'Build it', observed_at: '2025-08-01T10:00:00.000Z' },
      { command: 'make', exit_code: 3, duration_ms: 2000, stdout_excerpt: 'no' },
      { role: 'assistant', content: 'It fails' },
    ]);
    expect(await transcriptCwd(sourceOf('a.jsonl', text))).toBe('/work/shop');
  });

  it('reads paginated history, with the ids of the older form and each call once', async () => {
    const item = (fields) => event('item_completed', { turn_id: idAt(1), item: fields });
    const [request, output] = call(1, 'exec_command', { cmd: 'ls' }, 'Exit code: 0\nOutput:\na');
    const changes = { '/work/shop/a.ts': { type: 'add', content: 'x\n' } };
    const events = await eventsOf(
      header,
      item({ type: 'UserMessage', content: [{ type: 'text', text: 'Go' }] }),
      item({ type: 'AgentMessage', content: [{ type: 'Text', text: 'Did: Go' }] }),
      [request, output],
      item({
        type: 'CommandExecution',
        id: request.payload.call_id,
        command: ['ls'],
        exit_code: 0,
      }),
      item({ type: 'FileChange', id: 'p', changes, status: 'completed' }),
      item({ type: 'McpToolCall', id: 'm', server: 'db', tool: 'ask', error: { message: 'down' } }),
      item({ type: 'McpToolCall', id: 'z', server: 'zaxy', tool: 'memory_checkout' }),
    );
    expect(events.slice(2)).toMatchObject([
      { command: 'ls', git_branch: 'main', git_commit: 'abc123' },
      { path: 'a.ts', operation: 'created', line_count: 1 },
      { tool_name: 'mcp__db__ask', status: 'error', result_summary: 'down' },
    ]);
    expect(events.slice(0, 2)).toEqual(await eventsOf(header, turn(1, 'Go', 0)));
  });

  it("gives a fork's replayed turns the parent's ids and times", async () => {
    const parent = await eventsOf(header, turn(1, 'One'), turn(90, 'Later'));
    const fork = await eventsOf(
      meta(idAt(60), {}, 60),
      header,
      turn(1, 'One', 60),
      turn(61, 'Two'),
    );
    expect(fork.slice(0, 2)).toEqual(parent.slice(0, 2));
    expect(fork[2]).toMatchObject({ content: 'Two', conversation: idAt(60) });
    expect(new Set(idsOf([...parent, ...fork])).size).toBe(6);
  });

  it('tells replayed turns by their time where turns have no ids', async () => {
    const prompt = (text, seconds) => event('user_message', { message: text }, seconds);
    const replay = [meta(idAt(60), {}, 60), meta(idAt(0), {}, 60), prompt('One', 60)];
    expect(idsOf(await eventsOf(replay, prompt('Two', 70)))).toEqual([
      ...idsOf(await eventsOf(header, prompt('One', 1))),
      `codex:${idAt(60)}#user-0`,
    ]);
  });

  it('follows a long command through its polls', async () => {
    const started = call(
      1,
      'exec_command',
      { cmd: 'make' },
      'Process running with session ID 7\nOutput:\none',
    );
    const poll = call(
      2,
      'write_stdin',
      { session_id: 7 },
      'Process exited with code 2\nOutput:\ntwo',
    );
    expect(await eventsOf(header, started, poll)).toMatchObject([
      { command: 'make', exit_code: 2, stdout_excerpt: 'one\ntwo' },
    ]);
    expect(await eventsOf(header, started, event('task_complete'))).toMatchObject([
      { command: 'make', outcome: 'unknown', stdout_excerpt: 'one' },
    ]);
  });

  it('makes an edit of each file in a patch', async () => {
    const patch =
      '*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n-old\n+new\n' +
      '*** Add File: .env\n+HOST=inner\n*** End Patch';
    const events = await eventsOf(header, call(1, 'apply_patch', patch, 'Success.'));
    expect(events.map(({ summary }) => summary)).toEqual([
      'Created .env',
      'Deleted a.ts',
      'Created b.ts:\nnew',
    ]);
  });

  it('reads a compressed rollout, and refuses one that was cut', async () => {
    const records = [header, ...turn(1, 'Go')];
    const packed = Buffer.concat(records.map((record) => zstdFrame(jsonl([record]))));
    expect((await read(packed, { chunkSize: 7 })).events).toEqual(await eventsOf(records));
    await expect(read(packed.subarray(0, -9))).rejects.toMatchObject({ code: 'unreadable_file' });
  });
});

const samples = sharedPath('samples/transcripts/codex');

describe.skipIf(!samples)('recorded Codex rollouts', () => {
  it.each(
    Object.entries({
      '0.66.0-short': ['add myapp directory ', 'cd to myapp and run '],
      '0.93.0-images': ['why does the claude ', 'lets increase the wi', 'commit'],
      '0.118.0-python': ['create a basic pytho'],
      '0.128.0-forked-subagent': ["You're going to walk"],
      '0.144.4-basic': ['Remember synthetic m', 'Continue after the s'],
      '0.146.0-catalogue': ['List the files', '[trimmed for fixture'],
    }),
  )('finds the human turns of %s', async (name, prompts) => {
    const { format, events, problems } = await readSample(samples, `${name}.jsonl`);
    expect([format, problems]).toEqual(['codex', []]);
    expect(said(events, 'user').map((text) => text.slice(0, 20))).toEqual(prompts);
    expect(new Set(idsOf(events)).size).toBe(events.length);
    expect(JSON.stringify(events)).not.toMatch(/iVBORw0KGgo|<environment_context>/);
  });
});
