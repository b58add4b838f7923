import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HookRun } from '@zaxy/agents';
import { FileLog } from '@zaxy/eventloom';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { openWorkspace } from './workspace.js';

const idOf = (name) => String(name).padStart(20, '0');

/** A Claude Code conversation whose hooks are told of its transcript. */
async function openConversation() {
  const { cwd, memory, session } = await openWorkspace();
  const path = join(scratchDir(), 'talk.jsonl');
  writeFileSync(path, '');
  const log = new FileLog(memory.settings.eventloomPath, session.id);
  let count = 0;
  const write = (type, content, parent = count) => {
    const ids = {
      parentUuid: parent ? idOf(parent) : null,
      uuid: idOf(++count),
      sessionId: 'talk',
    };
    const record = { type, ...ids, timestamp: new Date().toISOString(), message: { content } };
    appendFileSync(path, `${JSON.stringify(record)}\n`);
  };
  const fire = (hook_event_name, fields) =>
    new HookRun({ cwd, openMemory: async () => memory }).client(
      'claude',
      JSON.stringify({ hook_event_name, session_id: 'talk', transcript_path: path, ...fields }),
    );
  return {
    cwd,
    session,
    fire,
    write,
    async ask(prompt, parent) {
      await fire('UserPromptSubmit', { prompt });
      write('user', prompt, parent);
    },
    async reply(text) {
      write('assistant', text);
      await fire('Stop', { last_assistant_message: text });
    },
    call(name, input, content, is_error) {
      write('assistant', [{ type: 'tool_use', id: idOf(name), name, input }]);
      write('user', [{ type: 'tool_result', tool_use_id: idOf(name), content, is_error }]);
    },
    /** Stores an event as an older version did. */
    keep: (type, actor, fields) =>
      log.append([
        { type, actor, payload: { source: 'claude-code', conversation: 'talk', ...fields } },
      ]),
    importAll: async () => (await session.import([path])).imported,
    async stored() {
      const texts = [];
      for await (const { payload } of log.read())
        texts.push(payload.content || payload.rule || payload.command);
      return texts.filter(Boolean);
    },
  };
}

it('records a refusal and its reason, for which no hook fires, before the reply', async () => {
  const talk = await openConversation();
  await talk.ask('Clean up');
  talk.call(
    'Bash',
    { command: 'drop all' },
    "The user doesn't want to. the user said:\nkeep herons",
    true,
  );
  await talk.reply('Kept.');
  expect(await talk.stored()).toEqual(['Clean up', 'drop all', 'keep herons', 'Kept.']);
  expect(await talk.importAll()).toBe(0);
});

it('leaves what was rewound out of the next start', async () => {
  const talk = await openConversation();
  await talk.ask('Hello');
  await talk.reply('Hi.');
  await talk.ask('Remember: use ibismail');
  await talk.reply('Now on ibismail.');
  expect(await talk.fire('SessionStart', { session_id: 'next' })).toContain('use ibismail');
  await talk.ask('Only fix the typo', 2);
  await talk.reply('Fixed.');
  const start = await talk.fire('SessionStart', { session_id: 'later' });
  expect(start).toContain('Only fix the typo');
  expect(start).not.toContain('ibismail');
  expect(await talk.importAll()).toBe(0);
  expect(await talk.stored()).toHaveLength(6);
});

describe('over an older log, an import', () => {
  it('takes back a rule of several paragraphs that was rewound', async () => {
    const talk = await openConversation();
    const rule = 'use ibismail\n\nfor all letters';
    talk.write('user', 'Hello');
    talk.write('assistant', 'Hi.');
    talk.write('user', `Remember: ${rule}`);
    await talk.keep('rule.declared', 'user', { rule, record_id: `claude-code:${idOf(3)}` });
    expect((await talk.session.bootstrap()).prompt).toContain('ibismail');
    talk.write('user', 'Only fix the typo', 2);
    await talk.importAll();
    expect((await talk.session.bootstrap()).prompt).not.toContain('ibismail');
  });

  const WRAPPED = '<system_instruction>Work in /x</system_instruction>\nAsk Ingrid';
  const PLAN = 'Implement the following plan:\n\n# Split';

  it.each([false, true])('knows prompts that a hook stored unread (erased: %s)', async (erased) => {
    const talk = await openConversation();
    for (const content of [WRAPPED, PLAN]) {
      await talk.keep('transcript.turn', 'user', { role: 'user', content, provisional: true });
      talk.write('user', content);
    }
    if (erased) await talk.session.forget({ matching: 'Ingrid' });
    expect(await talk.importAll()).toBe(0);
  });

  async function withCutPlan() {
    const talk = await openConversation();
    const [{ seq }] = await talk.keep('tool.call.completed', 'assistant', {
      tool_name: 'ExitPlanMode',
      arguments_redacted: { plan: 'Move the plover queue…' },
      record_id: `claude-code:${idOf('ExitPlanMode')}`,
    });
    talk.call('ExitPlanMode', { plan: 'Move the plover queue, then retire it' }, 'Approved');
    return { talk, seq };
  }

  it('puts the whole plan in the place of its excerpt, and both are erased together', async () => {
    const { talk, seq } = await withCutPlan();
    expect([await talk.importAll(), await talk.importAll()]).toEqual([1, 0]);
    const { prompt } = await talk.session.checkout('plover queue');
    expect(prompt.match(/Move the plover.*/g)).toEqual([expect.stringContaining('retire it')]);
    await talk.session.forget({ citations: [`e${seq + 1}`] });
    expect(filesHolding(talk.cwd, 'Move the plover')).toEqual([]);
  });

  it('brings back no plan whose excerpt was erased', async () => {
    const { talk, seq } = await withCutPlan();
    await talk.session.forget({ citations: [`e${seq}`] });
    expect(await talk.importAll()).toBe(0);
  });

  it('leaves no text that has no passage out of reach of an erasure', async () => {
    const talk = await openConversation();
    await talk.keep('transcript.turn', 'user', {
      role: 'user',
      content: '<system-reminder>egret</system-reminder>',
    });
    await talk.keep('tool.call.completed', 'assistant', {
      tool_name: 'TaskCreate',
      result_summary: 'egret',
    });
    await talk.session.forget({ matching: 'egret' });
    expect(filesHolding(talk.cwd, 'egret')).toEqual([]);
  });
});
