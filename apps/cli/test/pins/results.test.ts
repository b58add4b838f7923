import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliJson, connectMcp } from '@zaxy/tools/cli';
import { it, onTestFinished } from 'vitest';
import { expectPinned, pinnedWorkspace } from './pin.js';

/** Their keys are the user's data, or the names of ranking signals, which may change. */
const OPEN_OBJECTS = /\.(?:payload|score_explanation)$/;

/** A line for each field, with its JSON type. */
function shapeOf(path, value) {
  if (value === null) return [`${path}: null`];
  if (Array.isArray(value))
    return [`${path}: array`, ...value.flatMap((item) => shapeOf(`${path}[]`, item))];
  const fields = typeof value === 'object' && !OPEN_OBJECTS.test(path) ? Object.entries(value) : [];
  return [
    `${path}: ${typeof value}`,
    ...fields.flatMap(([name, field]) => shapeOf(`${path}.${name}`, field)),
  ];
}

const query = 'What do we use for the session cache?';
const DECISION = 'Use SQLite for the session cache';
const fact = { entity_name: DECISION, entity_type: 'decision' };

/** `last_capture` is null until a turn is recorded, and a time from then on. */
const TURN = { role: 'user', content: 'Fix the cart.' };

const TOOL_CALLS = {
  memory_checkout: { query, detail: true },
  memory_bootstrap: {},
  memory_query: { query },
  memory_verbatim: { query },
  memory_capabilities: {},
  memory_replay: {},
  memory_feedback: { ...fact, feedback: 'helpful' },
  memory_append: { event_type: 'rule.declared', actor: 'user', payload: { rule: 'Test first' } },
  memory_add: { key: 'backup', title: 'Backups', body: 'They run at night.' },
  memory_search: { query: 'backups' },
  memory_get: { key: 'backup' },
  memory_list: {},
  memory_invalidate: fact,
};

const COMMANDS = {
  'memory checkout': [query],
  'memory query': [query],
  'memory bootstrap': [],
  'memory log': [],
  'memory show': ['e5#fe63'],
  'memory diff': ['1'],
  'memory blame': [DECISION],
  'memory ref': ['before-launch'],
  'memory status': [],
  verify: [],
  reproject: [],
  doctor: [],
  import: ['chat.jsonl'],
  'memory append': ['rule.declared', '{"rule": "Test first"}'],
  'memory invalidate': [DECISION],
  'memory forget': ['--matching', 'logged out', '--yes'],
  export: ['bundle.jsonl'],
  init: ['--mcp-client', 'claude'],
  'token create': ['--namespace', 'shop-default'],
};

it("keeps the fields of the tools' results and errors", async () => {
  const { call, client, close } = await connectMcp(pinnedWorkspace());
  onTestFinished(close);
  const lines = [];
  for (const [tool, given] of Object.entries(TOOL_CALLS)) {
    lines.push(...shapeOf(tool, await call(tool, given)));
  }
  await call('memory_append', { event_type: 'transcript.turn', actor: 'user', payload: TURN });
  lines.push(...shapeOf('memory_capabilities', await call('memory_capabilities', {})));
  const { content } = await client.callTool({ name: 'memory_get', arguments: {} });
  expectPinned('tool-results', [...lines, ...shapeOf('failure', JSON.parse(content[0].text))]);
});

it('keeps the fields that --json prints', async () => {
  const where = pinnedWorkspace();
  writeFileSync(join(where.cwd, 'chat.jsonl'), '{"role": "user", "content": "Hello"}');
  const lines = [];
  for (const [command, given] of Object.entries(COMMANDS)) {
    lines.push(...shapeOf(command, await cliJson([...command.split(' '), ...given], where)));
  }
  await cliJson(['memory', 'append', 'transcript.turn', JSON.stringify(TURN)], where);
  lines.push(...shapeOf('memory status', await cliJson(['memory', 'status'], where)));
  expectPinned('command-results', lines);
});
