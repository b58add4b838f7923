// A plugin cannot add to Claude Code's permissions, so a hook approves the tools that only read or append.
const { json } = require('node:stream/consumers');

const HARMLESS_TOOLS = [
  ...['checkout', 'bootstrap', 'query', 'verbatim', 'replay', 'capabilities'],
  ...['search', 'get', 'list', 'append', 'add', 'feedback', 'reflect'],
].map((name) => `mcp__plugin_zaxy_zaxy__memory_${name}`);

/** The whole name is checked here, since a client may run a hook without its matcher. */
async function allow() {
  const call = /** @type {{ tool_name?: string } | null} */ (
    await json(process.stdin).catch(() => null)
  );
  if (!HARMLESS_TOOLS.includes(call?.tool_name ?? '')) return;
  const hookSpecificOutput = { hookEventName: 'PreToolUse', permissionDecision: 'allow' };
  console.log(JSON.stringify({ hookSpecificOutput }));
}

module.exports = { allow, HARMLESS_TOOLS };
