/** What follows the bridge in `extensions/zaxy.js`. */
export const PI_EXTENSION = `export default function (pi) {
  const place = (ctx) => ({ session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });
  // Why the model needs a briefing. It gets one with the next prompt.
  let source;
  pi.on('session_start', ({ reason }, ctx) => {
    const hasHistory = ctx.sessionManager.getEntries().some(({ type }) => type === 'message');
    if (reason !== 'reload') source = reason === 'fork' ? reason : hasHistory ? 'resume' : 'startup';
  });
  pi.on('session_compact', () => void (source = 'compact'));

  pi.on('before_agent_start', async ({ prompt }, ctx) => {
    const briefing = source && (await tell('SessionStart', { ...place(ctx), source }));
    source = undefined;
    const content = joined(briefing, await tell('UserPromptSubmit', { ...place(ctx), prompt }));
    return content ? { message: { customType: 'zaxy', content, display: false } } : undefined;
  });

  pi.on('tool_result', async ({ toolName, toolCallId, input, content, isError }, ctx) => {
    const text = await tell('PostToolUse', {
      ...place(ctx),
      tool_name: toolName,
      tool_use_id: toolCallId,
      tool_input: input,
      tool_response: { content: textIn(content), isError },
    });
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
