/** What follows the bridge in `extensions/zaxy.js`. */
export const PI_EXTENSION = `export default function (pi) {
  const place = (ctx) => ({ session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });
  // Why the model needs a briefing, until it has had one.
  let source;
  pi.on('session_start', ({ reason }, ctx) => {
    const hasHistory = ctx.sessionManager.getEntries().some(({ type }) => type === 'message');
    if (reason !== 'reload') source = reason === 'fork' ? reason : hasHistory ? 'resume' : 'startup';
  });
  pi.on('session_compact', () => void (source = 'compact'));

  // What is for the model waits for the next prompt or result.
  let waiting = '';
  const add = (text) => void (waiting = joined(waiting, text));
  async function brief(ctx) {
    const fields = source && { ...place(ctx), source };
    source = undefined;
    if (fields) add(await tell('SessionStart', fields));
  }
  function takeWaiting() {
    const text = waiting;
    waiting = '';
    return text;
  }

  // Only this event has a prompt as it was typed, before a template or a skill takes its place.
  const typed = [];
  pi.on('input', async ({ text, source: sender }, ctx) => {
    await brief(ctx);
    if (sender === 'extension') return;
    typed.push(text);
    add(await tell('UserPromptSubmit', { ...place(ctx), prompt: text }));
  });
  // The transcript is told, so that an import does not take a template for the user's words either.
  pi.on('message_start', ({ message }) => {
    if (message.role !== 'user') return;
    const same = typed.indexOf(textIn(message.content));
    const at = same >= 0 ? same : typed.findIndex((text) => text.startsWith('/'));
    const [text = ''] = at >= 0 ? typed.splice(at, 1) : [];
    if (same < 0) pi.appendEntry('zaxy', { typed: text });
  });
  pi.on('before_agent_start', () => {
    const content = takeWaiting();
    return content ? { message: { customType: 'zaxy', content, display: false } } : undefined;
  });

  pi.on('tool_result', async ({ toolName, toolCallId, input, content, isError }, ctx) => {
    await brief(ctx);
    const hint = await tell('PostToolUse', {
      ...place(ctx),
      tool_name: toolName,
      tool_use_id: toolCallId,
      tool_input: input,
      tool_response: { content: textIn(content), isError },
    });
    const text = joined(takeWaiting(), hint);
    return text ? { content: [...content, { type: 'text', text }] } : undefined;
  });

  // The client does not wait for this one before it shuts down.
  let stopping;
  pi.on('agent_end', ({ messages }, ctx) => {
    const reply = textIn(messages.findLast(({ role }) => role === 'assistant')?.content);
    stopping = tell('Stop', { ...place(ctx), last_assistant_message: reply });
  });
  pi.on('session_shutdown', async ({ reason }, ctx) => {
    await stopping;
    await tell('SessionEnd', { ...place(ctx), reason });
  });
}
`;
