import { HARMLESS_TOOLS, OWN_FILE_MARK, type Addition } from '../../config/additions.js';
import { SERVER_NAME } from '../../config/contract.js';
import { HOOK_LABEL, hookLine, type HookSettings } from '../../config/hook-entry.js';
import { joinOn, type Host } from '../../host.js';
import { geminiHome } from './folders.js';

export function geminiHookSettings(host: Host): HookSettings {
  return {
    path: joinOn(host, geminiHome(host), 'settings.json'),
    scope: 'user',
    // Not PreCompress, which fires before every request to the model.
    timeouts: {
      SessionStart: 20,
      BeforeAgent: 20,
      BeforeTool: 10,
      AfterTool: 10,
      AfterAgent: 10,
      SessionEnd: 3,
    },
    // The prompt must be in the log before an append can quote it.
    matchers: { BeforeTool: `^mcp_${SERVER_NAME}_memory_append$` },
    invocation: (launch) => ({ command: hookLine(host, launch, 'gemini') }),
    labels: (seconds) => ({ name: HOOK_LABEL, timeout: seconds * 1000 }),
  };
}

/** `"trust": true` in the server's entry would allow all of its tools. */
export function geminiAllowance(host: Host): Addition {
  return {
    path: joinOn(host, geminiHome(host), 'policies', 'zaxy.toml'),
    text: `# ${OWN_FILE_MARK}
[[rule]]
mcpName = "${SERVER_NAME}"
toolName = ${JSON.stringify(HARMLESS_TOOLS)}
decision = "allow"
# The least, so that any rule of your own comes first.
priority = 0
`,
  };
}
