import { join } from 'node:path';

export function setUp(stage, url) {
  stage.write(join(stage.home, '.copilot', 'settings.json'), {});
  return {
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'made-up',
    COPILOT_MODEL: 'scripted',
    // This also trusts the folder, without which it reads none of the project's settings.
    COPILOT_ALLOW_ALL: 'true',
  };
}

export const command = (prompt) => ['copilot', '-p', prompt];

export const shell = (line) => ({ name: 'bash', input: { command: line, description: 'Check' } });

export const edit = (path, before, after) => [
  { name: 'edit', input: { path, old_str: before, new_str: after } },
];

export const memoryTool = (name, input) => [{ name: `zaxy-${name}`, input }];

export const delegate = (task) => [
  {
    name: 'task',
    input: { name: 'audit', description: 'Audit', prompt: task, agent_type: 'general-purpose' },
  },
];
