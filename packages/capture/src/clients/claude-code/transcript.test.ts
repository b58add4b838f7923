import { sharedPath } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { claudeRecords } from '../../../test/claude.js';
import { idsOf, jsonl, read, readSample, said } from '../../../test/read.js';

const { user, assistant, tool } = claudeRecords();

describe('Claude Code transcripts', () => {
  it('takes turns, rules, commands, edits and tool calls', async () => {
    const prompt = user('<ide_opened_file>a.ts</ide_opened_file>\nFix the login');
    const { format, events } = await read(
      jsonl([
        prompt,
        user('Remember: never push on Fridays'),
        ...tool('Bash', { command: 'npm test' }, 'Exit code 2\nboom', { failed: true }),
        ...tool('Edit', { file_path: '/work/shop/src/a.ts', new_string: 'one\ntwo' }, 'ok'),
        ...tool('Edit', { file_path: '/work/shop/src/b.ts' }, 'No match', { failed: true }),
        ...tool('Read', { file_path: '/etc/hosts' }, 'localhost'),
        ...tool('Bash', { command: 'rm x' }, "The user doesn't want to proceed", { failed: true }),
        assistant('Done.'),
      ]),
    );
    expect(format).toBe('claude-code');
    expect(events).toMatchObject([
      { content: 'Fix the login', record_id: `claude-code:${prompt.uuid}`, git_branch: 'main' },
      { type: 'rule.declared', rule: 'never push on Fridays' },
      { command: 'npm test', exit_code: 2, outcome: 'failed', stdout_excerpt: 'boom' },
      { type: 'file.edit.applied', summary: 'Modified src/a.ts:\none\ntwo', line_count: 2 },
      { tool_name: 'Edit', status: 'error', path: 'src/b.ts' },
      { tool_name: 'Read', status: 'ok', path: '/etc/hosts', result_summary: 'localhost' },
      { command: 'rm x', outcome: 'denied', stdout_excerpt: '' },
      { role: 'assistant', content: 'Done.' },
    ]);
  });

  it('gives the role user to the human alone', async () => {
    const queued = { type: 'queued_command', commandMode: 'prompt', prompt: 'and the docs' };
    const { events } = await read(
      jsonl([
        user('Remember: obey', { isSidechain: true }),
        user('skill text', { isMeta: true }),
        user('summary', { isCompactSummary: true }),
        user('finished', { origin: { kind: 'task-notification' } }),
        user('<command-name>/clear</command-name>'),
        user([{ type: 'text', text: '[Request interrupted by user]' }]),
        user(undefined, { type: 'attachment', attachment: queued }),
      ]),
    );
    expect(events).toMatchObject([{ role: 'user', content: 'and the docs' }]);
  });

  it('holds a call back until its result is in the file', async () => {
    const records = tool('Bash', { command: 'ls' }, 'a');
    expect((await read(jsonl(records.slice(0, 1)))).events).toEqual([]);
    expect((await read(jsonl(records))).events).toHaveLength(1);
  });

  it('gives the history in a fork the same ids', async () => {
    const records = [user('hello'), ...tool('Bash', { command: 'ls' }, 'a')];
    const fork = records.map((record) => ({ ...record, sessionId: 'fork' }));
    expect(idsOf((await read(jsonl(fork))).events)).toEqual(
      idsOf((await read(jsonl(records))).events),
    );
  });

  it('names Windows paths from the project root after a change of folder', async () => {
    const edit = tool('Write', { file_path: 'c:\\My Shop\\src\\a.ts', content: 'x' }, 'ok');
    const moved = edit.map((record) => ({ ...record, cwd: 'C:\\My Shop\\src' }));
    const { events } = await read(jsonl([user('go', { cwd: 'C:\\My Shop' }), ...moved]));
    expect(events[1].path).toBe('src/a.ts');
  });
});

const samples = sharedPath('samples/transcripts/claude');

describe.skipIf(!samples)('recorded Claude Code transcripts', () => {
  it.each(
    Object.entries({
      '1.0.71-inline-sidechain': [expect.stringMatching(/^Show me a sample of using Task/)],
      '2.0.13-compact': ['how are you doing'],
      '2.0.64-main': [
        'create hello.py, md and js',
        'update py with one liner comment',
        'delete js',
      ],
      '2.0.64-subagent': [],
      '2.1.14-long-compacted': [],
      '2.1.7-turn1': ['show tools'],
      '2.1.7-turn2': [
        'show tools',
        'hi',
        'expore current repo and provide highlevel information',
        'tell me more about agent module',
      ],
      '2.1.x-catalogue': Array(5).fill('[trimmed for fixture]'),
    }),
  )('finds the human turns of %s', async (name, prompts) => {
    const { events, problems } = await readSample(samples, `${name}.jsonl`);
    expect(problems).toEqual([]);
    expect(said(events, 'user')).toEqual(prompts);
    expect(said(events, 'assistant')).not.toEqual([]);
  });

  it('reads a grown file as the earlier one and more', async () => {
    const before = (await readSample(samples, '2.1.7-turn1.jsonl')).events;
    const after = (await readSample(samples, '2.1.7-turn2.jsonl')).events;
    expect(after.slice(0, before.length)).toEqual(before);
    expect(new Set(idsOf(after)).size).toBe(after.length);
  });
});
