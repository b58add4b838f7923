/** What follows the bridge in `extensions/zaxy/index.js`. */
export const OPENCLAW_PLUGIN = `const MAX_CONVERSATIONS = 1000;

export default {
  id: 'zaxy',
  register(api) {
    // The client loads a plugin more than once, and tells a tool's event no workspace.
    const conversations = (globalThis[Symbol.for('zaxy.conversations')] ??= new Map());
    const placeOf = (ctx) => conversations.get(ctx.sessionId)?.place;

    api.on('before_prompt_build', async (event, ctx) => {
      const known = conversations.get(ctx.sessionId) ?? {};
      conversations.delete(ctx.sessionId);
      conversations.set(ctx.sessionId, known);
      if (conversations.size > MAX_CONVERSATIONS) conversations.delete([...conversations.keys()][0]);

      // Heartbeats, scheduled jobs and other agents are not the user, and are not recorded.
      const origin = ctx.inputProvenance?.kind ?? 'external_user';
      const isUsers = (ctx.trigger ?? 'user') === 'user' && origin === 'external_user';
      known.place = isUsers && ctx.workspaceDir && { session_id: ctx.sessionId, cwd: ctx.workspaceDir };
      if (!known.place) return undefined;

      // Others read a group, a channel or a peer's own chat, so memory stays out of those.
      known.isShared = /:(?:group|channel|direct|dm):/.test(ctx.sessionKey ?? '');
      const source = event.messages?.length > 0 ? 'resume' : 'startup';
      known.briefing ??= await tell('SessionStart', { ...known.place, source });
      // A run's later attempts have the client's own words for a prompt.
      if (!ctx.runId || known.runId !== ctx.runId) {
        known.runId = ctx.runId;
        const prompt = event.currentUserMessage ?? event.prompt;
        known.recalled = await tell('UserPromptSubmit', { ...known.place, prompt, speaker: ctx.senderId });
      }
      if (known.isShared) return undefined;
      // The client keeps neither in its history, so the briefing goes with every prompt.
      return { appendSystemContext: known.briefing || undefined, prependContext: known.recalled || undefined };
    });

    const afterTool = async ({ toolName, toolCallId, args, result, isError }, ctx) => {
      const place = placeOf(ctx);
      if (!place) return undefined;
      const { status, exitCode, durationMs } = result.details ?? {};
      const text = await tell('PostToolUse', {
        ...place,
        tool_name: toolName,
        tool_use_id: toolCallId,
        tool_input: args,
        tool_response: { content: textIn(result.content), isError, details: { status, exitCode, durationMs } },
      });
      if (!text || conversations.get(ctx.sessionId)?.isShared) return undefined;
      return { result: { ...result, content: [...result.content, { type: 'text', text }] } };
    };
    api.registerAgentToolResultMiddleware(afterTool, { runtimes: ['openclaw', 'codex'] });
    // A tool that another one calls passes no middleware.
    api.on('after_tool_call', async ({ toolName, toolCallId, params, result, error }, ctx) => {
      if (!toolCallId?.startsWith('tool_search_code:')) return;
      await afterTool({ toolName, toolCallId, args: params, result: { content: [], ...result }, isError: !!error }, ctx);
    });

    api.on('agent_end', async ({ messages }, ctx) => {
      const place = placeOf(ctx);
      const last = messages.findLast(({ role }) => role === 'assistant' || role === 'user');
      const reply = last?.role === 'assistant' ? textIn(last.content) : '';
      if (place) await tell('Stop', { ...place, last_assistant_message: reply });
    });
  },
};
`;
