/** Builds the records of a Claude Code transcript in the project /work/shop. */
export function claudeRecords() {
  let count = 0;
  const record = (type, content, extra) => ({
    type,
    uuid: `00000000-0000-4000-8000-${String(++count).padStart(12, '0')}`,
    sessionId: 'talk',
    cwd: '/work/shop',
    gitBranch: 'main',
    timestamp: '2026-03-14T09:30:00.000Z',
    message: { role: type, content },
    ...extra,
  });
  return {
    user: (content, extra) => record('user', content, extra),
    assistant: (text, extra) => record('assistant', [{ type: 'text', text }], extra),
    tool(name, input, content, { failed = false, details } = {}) {
      const id = `toolu_${String(count).padStart(20, '0')}`;
      const result = { type: 'tool_result', tool_use_id: id, content, is_error: failed };
      return [
        record('assistant', [{ type: 'tool_use', id, name, input }]),
        record('user', [result], { toolUseResult: details }),
      ];
    },
  };
}
