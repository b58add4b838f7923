import { join } from 'node:path';

export const provider = (url) => ({
  baseUrl: `${url}/v1`,
  api: 'openai-completions',
  apiKey: 'made-up',
  models: [{ id: 'model', name: 'model' }],
});

export function setUp(stage, url) {
  const providers = { scripted: provider(url) };
  stage.write(join(stage.home, '.pi', 'agent', 'models.json'), { providers });
  return { PI_OFFLINE: '1', PI_TELEMETRY: '0', PI_SKIP_VERSION_CHECK: '1' };
}

export const command = (prompt) => [
  'pi',
  '--provider',
  'scripted',
  '--model',
  'model',
  '-p',
  prompt,
];

export const shell = (line) => ({ name: 'bash', input: { command: line } });

export const edit = (path, before, after) => [
  { name: 'edit', input: { path, edits: [{ oldText: before, newText: after }] } },
];
