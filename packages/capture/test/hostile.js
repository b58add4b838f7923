import { claudeRecords } from './claude.js';
import { AGENT_RECORDS } from './agents.js';
import { call, event, idAt, meta } from './codex.js';

/** Fragments that the readers look for in text. */
export const FRAGMENTS = [
  ...['<private>', '</private>', '<system-reminder ', '[e1#abcd]', '[e1', '# Memory Checkout\n'],
  ...['zaxy ', 'cd a && ', '.env ', 'diff --git a/', '*** Add File: a\n', 'Remember: ', '../'],
  ...['Exit code: 1\n', '\r', '#', '```', "'", 'a=', '*', ';'],
  ...['\uE200entity\uE202["', '\uE201', '【1†', '<antArtifact title="', '<antThinking>'],
];

const gptNode = (parent, recipient, value) => ({
  parent,
  message: { author: { role: 'assistant' }, recipient, content: { text: JSON.stringify(value) } },
});

/** Records of each format with the text in every place where a client puts free text. */
export function recordsWith(text) {
  const { user, assistant, tool } = claudeRecords();
  const work = { prompt: text, command: text, output: text, reply: text, added: text };
  return {
    ...Object.fromEntries(Object.entries(AGENT_RECORDS).map(([name, of]) => [name, of(work)])),
    chat: [{ role: 'user', content: text, speaker: text, conversation: text, timestamp: 1e9 }],
    claude: [
      user(text),
      assistant(text),
      ...tool('Bash', { command: text }, text),
      ...tool('Bash', { command: 'make' }, text, { failed: true }),
      ...tool('Edit', { file_path: text, new_string: text }, 'ok'),
      ...tool('Grep', { pattern: text }, text),
    ],
    codex: [
      meta(idAt(0)),
      event('user_message', { message: text }),
      ...call(1, 'exec_command', { cmd: text }, text),
      ...call(2, 'apply_patch', `*** Begin Patch\n${text}`, text),
    ],
    chatgpt: [
      {
        id: 'talk',
        current_node: 'reply',
        mapping: {
          create: gptNode(null, 'canmore.create_textdoc', { name: text, content: text }),
          update: gptNode('create', 'canmore.update_textdoc', {
            updates: [{ pattern: text, replacement: text }],
          }),
          reply: gptNode('update', 'all', text),
        },
      },
    ],
    'claude.ai': [
      {
        uuid: 'talk',
        chat_messages: [
          { sender: 'assistant', text },
          {
            content: [
              { type: 'tool_use', name: 'artifacts', input: { title: text, content: text } },
              { type: 'tool_use', name: 'artifacts', input: { old_str: text, new_str: text } },
            ],
          },
        ],
      },
    ],
  };
}

export function hookPayloadsWith(text) {
  const tool = (tool_name, tool_input) => ({ tool_name, tool_input, tool_response: text });
  return [
    ['UserPromptSubmit', { prompt: text }],
    ['PostToolUse', tool('Bash', { command: text })],
    ['Stop', { last_assistant_message: text }],
    ['SessionStart', { source: text, session_id: text }],
    ['PostToolUseFailure', { ...tool(text, { query: text }), error: text }],
  ].map(([hook_event_name, fields]) => ({ hook_event_name, session_id: 'talk', ...fields }));
}
