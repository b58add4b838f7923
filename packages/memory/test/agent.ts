import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { HookRun } from '@zaxy/agents';
import { openWorkspace } from './workspace.js';

/** A memory, and conversations that reach it through Claude Code's hooks. */
export async function hookedWorkspace(options) {
  const workspace = await openWorkspace(options);
  const { cwd, memory, session } = workspace;
  const opened = { count: 0 };
  const openMemory = async () => (opened.count++, memory);

  function conversation(more = {}, client = 'claude') {
    const id = more.session_id ?? randomUUID();
    const fire = async (hook_event_name, fields) => {
      const input = JSON.stringify({ session_id: id, cwd, hook_event_name, ...more, ...fields });
      const reply = await new HookRun({ cwd, openMemory }).client(client, input);
      return reply && JSON.parse(reply).hookSpecificOutput.additionalContext;
    };
    const tool = (event, tool_name, tool_input, fields) =>
      fire(event, { tool_name, tool_input, tool_use_id: randomUUID(), ...fields });
    return {
      id,
      fire,
      tool,
      start: (source = 'startup') => fire('SessionStart', { source }),
      say: (prompt) => fire('UserPromptSubmit', { prompt }),
      reply: (text) => fire('Stop', { last_assistant_message: text }),
      read: (path) =>
        tool('PostToolUse', 'Read', { file_path: join(cwd, path) }, { tool_response: 'text' }),
      edit: (path, new_string = 'changed') =>
        tool('PostToolUse', 'Edit', { file_path: join(cwd, path), new_string }, {}),
      passes: (command, stdout = '') =>
        tool('PostToolUse', 'Bash', { command }, { tool_response: { stdout, stderr: '' } }),
      fails: (command, output) =>
        tool('PostToolUseFailure', 'Bash', { command }, { error: `Exit code 1\n${output}` }),
    };
  }

  return {
    ...workspace,
    conversation,
    opened,
    /** A conversation of one exchange for each prompt. */
    async hears(...prompts) {
      for (const prompt of prompts) {
        const talk = conversation();
        await talk.say(prompt);
        await talk.reply('Done.');
      }
    },
    async lessons(kind) {
      const { lessons } = await session.lessons();
      return lessons.filter((lesson) => lesson.kind === kind);
    },
  };
}
