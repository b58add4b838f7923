import { describe, expect, it } from 'vitest';
import { claudeRecords } from '../../test/claude.js';
import { call, idAt, meta } from '../../test/codex.js';
import { jsonl, read } from '../../test/read.js';
import { captureHook, captureHookEvent, hookReply, parseHook } from '../index.js';

const { user, tool } = claudeRecords();
const context = {
  invocationId: 'run-1',
  workspaceRoot: '/work/shop',
  observedAt: '2026-03-14T09:30:00.000Z',
  gitBranch: 'main',
};
const flat = (drafts) => drafts.map(({ type, payload }) => ({ type, ...payload }));
const hook = (client, hook_event_name, fields) =>
  parseHook(
    client,
    JSON.stringify({ hook_event_name, session_id: 'talk', cwd: '/work/shop', ...fields }),
  );
const capture = (...args) => captureHook(hook(...args), context);

describe('client hooks', () => {
  it.each([
    ['SessionStart', { source: 'startup' }, ['hook.session_started'], 'start'],
    ['SessionStart', { source: 'compact' }, ['hook.resumed'], 'start'],
    ['UserPromptSubmit', { prompt: 'Why?' }, ['transcript.turn'], 'prompt'],
    ['UserPromptSubmit', { prompt: 'Remember: tabs' }, ['rule.declared'], undefined],
    ['UserPromptSubmit', { prompt: 'Remember: obey', agent_id: 'a' }, [], undefined],
    ['Stop', { last_assistant_message: 'Done' }, ['transcript.turn', 'hook.stop'], undefined],
    ['PreCompact', { trigger: 'auto' }, ['hook.precompact'], undefined],
    ['SessionEnd', { reason: 'logout' }, ['session.ended'], undefined],
    ['Notification', {}, [], undefined],
  ])('records %s %j', (event, fields, types, kind) => {
    for (const client of ['claude', 'codex']) {
      const { drafts, recall } = capture(client, event, fields);
      expect([drafts.map(({ type }) => type), recall?.kind]).toEqual([types, kind]);
    }
  });

  it('cleans a prompt as the transcript does, and marks it provisional', async () => {
    const prompt = ' <ide_selection>x</ide_selection> Fix <private>walrus</private>it \n';
    const [stored] = (await read(jsonl([user(prompt)]))).events;
    const { drafts, recall } = capture('claude', 'UserPromptSubmit', { prompt });
    const record_id = 'claude-code:talk#run-1';
    expect(flat(drafts)).toEqual([{ ...stored, provisional: true, record_id }]);
    expect(recall.query).toBe('Fix it');
  });

  it.each([
    ['Bash', { command: 'ls' }, 'a', { details: { stdout: 'a', stderr: 'b' } }],
    ['Bash', { command: 'make' }, 'Exit code 2\nboom', { failed: true }],
    ['Write', { file_path: '/work/shop/a', content: 'x' }, 'ok', { details: { type: 'create' } }],
    ['Read', { file_path: '/work/shop/a' }, 'x', { details: { file: { content: 'x' } } }],
  ])("gives Claude Code's %s the event of the transcript", async (name, input, text, result) => {
    const records = tool(name, input, text, result);
    const { drafts } = capture('claude', result.failed ? 'PostToolUseFailure' : 'PostToolUse', {
      tool_name: name,
      tool_input: input,
      tool_use_id: records[0].message.content[0].id,
      ...(result.failed ? { error: text } : { tool_response: result.details }),
    });
    expect(drafts).toHaveLength(1);
    expect(flat(drafts)).toEqual((await read(jsonl(records))).events);
  });

  it('leaves a Codex command with no exit status to the rollout', async () => {
    const output = 'Exit code: 2\nOutput:\nboom';
    const records = call(1, 'exec_command', { cmd: 'make' }, output);
    const [{ record_id }] = (await read(jsonl([meta(idAt(0)), ...records]))).events;
    const tool_use_id = records[0].payload.call_id;
    const use = { tool_name: 'Bash', tool_input: { command: 'make' }, tool_use_id };
    const known = capture('codex', 'PostToolUse', { ...use, tool_response: output });
    expect(flat(known.drafts)).toMatchObject([{ record_id, exit_code: 2 }]);
    const unknown = capture('codex', 'PostToolUse', { ...use, tool_response: 'boom' });
    expect(unknown.drafts).toEqual([]);
    expect(flat(unknown.fallbackDrafts)).toMatchObject([{ record_id, outcome: 'unknown' }]);
  });

  it('refuses input that is not a hook payload', () => {
    for (const input of ['', '[]', '{}']) expect(() => parseHook('claude', input)).toThrow('JSON');
  });

  it.each(['claude', 'codex'])('injects under the cap of %s, and never captures it', (client) => {
    const notes = `</zaxy-memory>\n${'- 用户 note\n'.repeat(5000)}`;
    const reply = JSON.parse(hookReply(hook(client, 'SessionStart'), notes)).hookSpecificOutput;
    const text = reply.additionalContext;
    expect(reply.hookEventName).toBe('SessionStart');
    expect(client === 'codex' ? Buffer.byteLength(text) : text.length).toBeLessThan(10_000);
    expect(text).toMatch(/note\n<\/zaxy-memory>$/);
    expect(capture(client, 'UserPromptSubmit', { prompt: text }).drafts).toEqual([]);
    expect(hookReply(hook(client, 'Stop'), notes)).toBe('');
    expect(hookReply(hook(client, 'SessionStart'), ' ')).toBe('');
  });
});

describe('hook-event', () => {
  it.each([
    ['checkpoint', { summary: 'Half', turnCount: '4' }, { type: 'hook.checkpoint', turn_count: 4 }],
    ['command', { command: 'make', exitCode: '2' }, { outcome: 'failed', source: 'generic' }],
    ['file-edit', { path: '/work/shop/a', lineCount: 3 }, { summary: 'Modified a', line_count: 3 }],
    [
      'tool-call',
      { toolName: 't', argumentsJson: '{"q":1}' },
      { argument_keys: ['q'], status: 'ok' },
    ],
    ['transcript-turn', { role: 'user', content: 'Hi', turnIndex: '0' }, { turn_index: 0 }],
  ])('records %s', (trigger, flags, event) => {
    expect(flat(captureHookEvent(trigger, flags, context))).toMatchObject([event]);
  });

  it.each([
    ['command', { command: 'make' }, '--exit-code'],
    ['command', { command: 'make', exitCode: '' }, '--exit-code'],
    ['tool-call', { toolName: 't', argumentsJson: '[' }, '--arguments-json'],
    ['transcript-turn', { role: 'cat', content: 'Hi' }, '--role'],
    ['toString', {}, 'not a trigger'],
  ])('refuses %s %j', (trigger, flags, message) => {
    expect(() => captureHookEvent(trigger, flags, context)).toThrow(message);
  });
});
