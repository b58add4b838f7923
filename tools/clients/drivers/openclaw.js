import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { provider } from './pi.js';

export { edit } from './pi.js';

export const hasDatabase = true;

export function setUp(stage, url) {
  stage.write(join(stage.home, '.openclaw', 'openclaw.json'), {
    update: { checkOnStart: false },
    agents: { defaults: { model: { primary: 'scripted/model' }, workspace: stage.project } },
    models: { providers: { scripted: provider(url) } },
  });
  return { OPENCLAW_NO_AUTO_UPDATE: '1', ...stage.withNewerNode };
}

export const command = (prompt) => [
  ...['openclaw', 'agent', '--local', '--agent', 'main'],
  ...['--session-id', randomUUID(), '-m', prompt],
];

export const shell = (line) => ({ name: 'exec', input: { command: line } });

export const memoryTool = (name, input) => [
  { name: 'tool_call', input: { id: `zaxy__${name}`, args: input } },
];
