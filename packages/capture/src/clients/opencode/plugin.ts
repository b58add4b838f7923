/** What follows the bridge in `plugins/zaxy.js`. */
export const OPENCODE_PLUGIN = `export const Zaxy = async ({ client, directory }) => {
  const conversations = new Map();
  // \`source\` says why the model needs a briefing, until it has had one.
  const begin = (id, source, parentID) => {
    const place = { session_id: id, cwd: directory, agent_id: parentID && id };
    return conversations.set(id, { place, source }).get(id);
  };
  const find = async (id) => {
    if (conversations.has(id)) return conversations.get(id);
    const found = await client.session.get({ path: { id } }).catch(() => undefined);
    return conversations.get(id) ?? begin(id, 'resume', found?.data?.parentID);
  };
  const briefing = (conversation) => {
    const { place, source } = conversation;
    conversation.source = undefined;
    return source && tell(place.agent_id ? 'SubagentStart' : 'SessionStart', { ...place, source });
  };
  // The client does not wait for what its events set off.
  let pending = Promise.resolve();
  const later = (...call) => void (pending = pending.then(() => tell(...call)));

  return {
    async event({ event: { type, properties } }) {
      if (type === 'session.created') begin(properties.info.id, 'startup', properties.info.parentID);
      const { part, sessionID = part?.sessionID } = properties ?? {};
      const conversation = conversations.get(sessionID);
      if (!conversation) return;
      // A tool that fails or is refused has no event of its own.
      if (part?.type === 'tool' && part.state.status === 'error') {
        const call = { tool_name: part.tool, tool_use_id: part.callID, tool_input: part.state.input };
        later('PostToolUse', { ...conversation.place, ...call, tool_response: part.state });
      }
      if (type === 'session.compacted') conversation.source = 'compact';
      // A subagent's answer is in the result of the call that started it.
      if (type !== 'session.idle' || conversation.place.agent_id) return;
      const { place, reply } = conversation;
      conversation.reply = undefined;
      later('Stop', { ...place, last_assistant_message: reply });
    },

    async 'command.execute.before'({ command, sessionID, arguments: words }) {
      (await find(sessionID)).typed = \`/\${command} \${words ?? ''}\`.trim();
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const conversation = await find(sessionID);
      const { typed } = conversation;
      conversation.typed = undefined;
      const texts = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      // A command's template is not the user's words. The history is told, for an import.
      if (typed) for (const part of texts) part.metadata = { ...part.metadata, zaxy: { typed } };
      const prompt = typed ?? textIn(texts);
      const start = await briefing(conversation);
      const text = joined(start, await tell('UserPromptSubmit', { ...conversation.place, prompt }));
      if (!text || parts.length === 0) return;
      const id = \`\${parts.at(-1).id}z\`;
      parts.push({ id, sessionID, messageID: message.id, type: 'text', synthetic: true, text });
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (!result) return;
      const conversation = await find(sessionID);
      const { exit, exists } = result.metadata ?? {};
      const hint = await tell('PostToolUse', {
        ...conversation.place,
        tool_name: tool,
        tool_use_id: callID,
        tool_input: args,
        tool_response: { output: result.output ?? textIn(result.content), metadata: { exit, exists } },
      });
      if (typeof result.output === 'string')
        result.output = joined(result.output, await briefing(conversation), hint);
    },

    async 'experimental.text.complete'({ sessionID }, { text }) {
      (await find(sessionID)).reply = text;
    },

    dispose: async () => void (await pending),
  };
};
`;
