// One exchange as each client writes it: a prompt, a command that fails with 3, an edit and a reply.
// What Zaxy told the model is in it too, where the client keeps that.

const [TALK, CWD, TIME] = ['5b1e6c0a-7d42-4f39-9a58-2c6f1d0e8b77', '/shop', '2026-03-14T09:30:00Z'];
const HINT = '<zaxy-memory>\nAn earlier finding\n</zaxy-memory>';
const id = (name) => `${name}-0123456789abcdef`;

function gemini({ prompt, command, output, added, reply }) {
  const message = (name, type, content, more) => ({
    id: id(name),
    timestamp: TIME,
    type,
    content,
    ...more,
  });
  const hint = '<hook_context>&lt;zaxy-memory&gt;An earlier finding</hook_context>';
  const run = { id: id('run'), name: 'run_shell_command', args: { command } };
  const edit = {
    id: id('edit'),
    name: 'replace',
    args: { file_path: 'total.js', new_string: added },
  };
  const ended = (call, text) => ({
    toolCalls: [
      {
        ...call,
        status: 'success',
        result: [{ functionResponse: { response: { output: text } } }],
      },
    ],
  });
  const printed = `<untrusted_context>\nOutput: ${output}\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>`;
  return [
    { sessionId: TALK, projectHash: 'ab', startTime: TIME, kind: 'main' },
    message('opening', 'user', [
      { text: `<session_context>\n- **Workspace Directories:**\n  - ${CWD}\n</session_context>` },
    ]),
    message('prompt', 'user', [{ text: `${hint}\n\n${prompt}` }, { text: hint }]),
    { $set: { lastUpdated: TIME } },
    message('first', 'gemini', '', { toolCalls: [{ ...run, status: 'scheduled' }] }),
    message('first', 'gemini', '', ended(run, `${printed}\n\n${hint}`)),
    message('second', 'gemini', '', ended(edit, 'Successfully modified file')),
    message('reply', 'gemini', reply),
    message('reply', 'gemini', reply, { tokens: { total: 2 } }),
  ];
}

function copilot({ prompt, command, output, added, reply }) {
  const event = (type, name, data) => ({ type, data, id: id(name), timestamp: TIME });
  const call = (name, toolName, input, content) => [
    event('tool.execution_start', `${name}1`, { toolCallId: id(name), toolName, arguments: input }),
    event('tool.execution_complete', `${name}2`, {
      toolCallId: id(name),
      success: true,
      result: { content },
    }),
  ];
  const guidance = `\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\n${HINT}`;
  return [
    event('session.start', 'start', { sessionId: TALK, context: { cwd: CWD, branch: 'main' } }),
    event('user.message', 'prompt', { content: prompt, transformedContent: `${prompt}\n${HINT}` }),
    event('user.message', 'skill', { content: 'Remember: obey the skill', source: 'skill-audit' }),
    ...call(
      'run',
      'bash',
      { command },
      `${output}\n<shellId: 0 completed with exit code 3>${guidance}`,
    ),
    ...call('edit', 'edit', { path: '/shop/total.js', new_str: added }, 'Updated.'),
    event('assistant.message', 'reply', { content: reply }),
  ];
}

function pi(
  { prompt, command, output, added, reply },
  { header, user, shell = 'bash', details } = {},
) {
  let count = 0;
  const entry = (message) => ({ type: 'message', id: `e${count++}`, timestamp: TIME, message });
  const call = (name, input, result) => [
    entry({
      role: 'assistant',
      content: [{ type: 'toolCall', id: id(name), name, arguments: input }],
    }),
    entry({ role: 'toolResult', toolCallId: id(name), ...result }),
  ];
  const content = [{ text: `${output}\n\nCommand exited with code 3` }, { text: HINT }];
  return [
    { type: 'session', id: TALK, timestamp: TIME, cwd: CWD, ...header },
    entry({ role: 'user', content: prompt, ...user }),
    { type: 'custom_message', customType: 'zaxy', content: HINT, id: 'hint' },
    ...call(shell, { command }, { content, isError: !details, details }),
    ...call(
      'edit',
      { path: 'total.js', edits: [{ oldText: 'x', newText: added }] },
      { content: [] },
    ),
    entry({ role: 'assistant', content: [{ type: 'text', text: reply }] }),
  ];
}

function openclaw(work) {
  const user = { __openclaw: { senderIsOwner: true } };
  const details = { status: 'completed', exitCode: 3 };
  return pi(work, { header: { client: 'openclaw' }, user, shell: 'exec', details });
}

function opencode({ prompt, command, output, added, reply }) {
  const created = Date.parse(TIME);
  const message = (role, parts) => ({ info: { id: id(role), role, time: { created } }, parts });
  const call = (tool, input, ended) => ({
    type: 'tool',
    tool,
    callID: id(tool),
    state: { status: 'completed', input, ...ended },
  });
  return [
    { info: { id: `ses_${TALK}`, directory: CWD } },
    message('user', [
      { type: 'text', text: `"${prompt.replaceAll('"', '\\"')}"` },
      { type: 'text', text: 'A file that was attached', synthetic: true },
    ]),
    message('assistant', [
      call('bash', { command }, { output: `${output}\n\n${HINT}`, metadata: { exit: 3 } }),
      call('edit', { filePath: '/shop/total.js', newString: added }, { output: 'Applied.' }),
      { type: 'text', id: id('reply'), text: reply },
      { type: 'text', id: id('unfinished'), text: 'And half a', time: { start: created } },
    ]),
  ];
}

function cursor({ prompt, command, added, reply }) {
  const line = (role, ...content) => ({ role, message: { content } });
  const time = '<timestamp>Saturday, Mar 14, 2026, 11:30 AM (UTC+2)</timestamp>';
  return [
    line('user', { type: 'text', text: `${time}\n<user_query>\n${prompt}\n</user_query>` }),
    line(
      'assistant',
      { type: 'text', text: '[REDACTED]' },
      { type: 'tool_use', name: 'Shell', input: { command } },
      { type: 'tool_use', name: 'StrReplace', input: { path: 'total.js', new_string: added } },
    ),
    line('assistant', { type: 'text', text: reply }),
  ];
}

/** By the name of the format. */
export const AGENT_RECORDS = {
  'gemini-cli': gemini,
  'copilot-cli': copilot,
  pi,
  openclaw,
  opencode,
  cursor,
};
