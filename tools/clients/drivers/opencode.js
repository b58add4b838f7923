import { join } from 'node:path';

export const hasDatabase = true;

export function setUp(stage, url) {
  const options = { baseURL: `${url}/v1`, apiKey: 'made-up' };
  const models = { model: { tool_call: true } };
  const folder = join(stage.home, '.config', 'opencode');
  stage.write(join(folder, 'opencode.json'), {
    model: 'scripted/model',
    share: 'disabled',
    provider: { scripted: { npm: '@ai-sdk/openai-compatible', options, models } },
  });
  return {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    // It installs the types for plugins at each start, and would retry for over a minute.
    npm_config_offline: 'true',
  };
}

export const command = (prompt) => ['opencode', 'run', prompt];

export const shell = (line) => ({ name: 'bash', input: { command: line, description: 'Check' } });

export const edit = (path, before, after) => [
  { name: 'read', input: { filePath: path } },
  { name: 'edit', input: { filePath: path, oldString: before, newString: after } },
];

export const memoryTool = (name, input) => [{ name: `zaxy_${name}`, input }];

export const delegate = (task) => [
  { name: 'task', input: { description: 'Audit', prompt: task, subagent_type: 'general' } },
];
