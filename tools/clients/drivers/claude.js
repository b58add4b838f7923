import { join } from 'node:path';

export function setUp(stage, url) {
  stage.write(join(stage.home, '.claude', 'settings.json'), {});
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'made-up',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_TMPDIR: stage.env.TMPDIR,
  };
}

/** No tool of Zaxy's is in the list: `init` must have allowed them. */
export const command = (prompt) => [
  'claude',
  '-p',
  prompt,
  '--allowedTools',
  'Bash',
  'Read',
  'Edit',
];

export const shell = (line) => ({ name: 'Bash', input: { command: line } });

export const edit = (path, before, after) => [
  { name: 'Read', input: { file_path: path } },
  { name: 'Edit', input: { file_path: path, old_string: before, new_string: after } },
];

export const memoryTool = (name, input) => [
  { name: 'ToolSearch', input: { query: `select:mcp__zaxy__${name}` } },
  { name: `mcp__zaxy__${name}`, input },
];

export const delegate = (task) => [
  {
    name: 'Agent',
    input: { description: 'Audit', prompt: task, subagent_type: 'general-purpose' },
  },
];
