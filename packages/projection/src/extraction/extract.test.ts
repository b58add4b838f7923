import fc from 'fast-check';
import { expect, it } from 'vitest';
import { extract, RULES } from '../index.js';

const read = (type, payload) =>
  extract({ seq: 7, type, actor: 'ana', thread: 's', timestamp: '2026-01-01T00:00:00Z', payload });

it.each([
  ['goal.created', { title: 'Launch' }, 'goal', 'Launch', ['created_goal']],
  [
    'task.proposed',
    { title: 'Do', goalTitle: 'Launch' },
    'task',
    'task_7',
    ['proposed_task', 'has_task'],
  ],
  ['task.completed', { task: 'T-1' }, 'task', 'T-1', ['completed_task']],
  [
    'decision.made',
    { decision: 'Use X', files: ['a.ts'] },
    'decision',
    'Use X',
    ['made_decision', 'concerns'],
  ],
  ['issue.diagnosed', { issue: 'Leak' }, 'issue', 'Leak', ['diagnosed_issue']],
  ['verification.recorded', { command: 'make' }, 'verification', 'make', ['recorded_verification']],
  ['handoff.created', { title: 'Friday' }, 'handoff', 'Friday', ['created_handoff']],
  [
    'user.preference_changed',
    { key: 'theme', value: 'dark' },
    'preference',
    'ana:theme',
    ['has_theme'],
  ],
  [
    'context.policy',
    { source: 'a', project: 'p' },
    'context_policy',
    'p:a',
    ['set_context_policy'],
  ],
  [
    'document.indexed',
    { path: 'a.md', start_line: 1, end_line: 4 },
    'document',
    'a.md:1-4',
    ['part_of'],
  ],
  [
    'command.completed',
    { command: 'ls', task_id: 'T' },
    'command_run',
    's:ls:7',
    ['completed_command', 'observed_command', 'run_of'],
  ],
  ['file.edit.applied', { path: 'a.ts' }, 'file_edit', 's:a.ts:7', ['applied_file_edit', 'edited']],
  [
    'tool.call.completed',
    { tool_name: 'Read', call_id: 'c' },
    'tool_call',
    's:Read:c',
    ['completed_tool_call'],
  ],
  [
    'hook.checkpoint',
    { summary: 'Half way' },
    'hook_checkpoint',
    's:checkpoint:7',
    ['recorded_checkpoint'],
  ],
  ['deploy.finished', { region: 'eu' }, 'event', 'event:deploy.finished:7', []],
  ['constructor', { region: 'eu' }, 'event', 'event:constructor:7', []],
  ['goal.created', { text: 'No title' }, 'event', 'event:goal.created:7', []],
])('reads %s %j', (eventType, payload, type, name, relations) => {
  const found = read(eventType, payload);
  expect(found.assertion.entity).toEqual({ type, name });
  expect(found.relations.map((relation) => relation.type)).toEqual(relations);
  expect(found.passage.text).not.toBe('');
});

it.each([
  ['memory.checkout.completed', { query: 'q' }],
  ['memory.feedback', { entity_name: 'a', entity_type: 'b', query: 'q' }],
  ['memory.invalidated', { entity_name: 'a', entity_type: 'b' }],
  ['hook.heartbeat', { source: 'init' }],
  ['session.genesis', { root: '/shop' }],
  ['tool.call.completed', { tool_name: 'memory_checkout', result_summary: 'q' }],
  ['decision.made', {}],
])('gives %s %j no passage', (type, payload) => {
  expect(read(type, payload).passage).toBeUndefined();
});

it('reads any payload under any rule', () => {
  const keys = fc.constantFrom(
    'title',
    'key',
    'value',
    'path',
    'command',
    'source',
    'target',
    'supersedes',
    'valid_from',
    'closed',
  );
  const types = fc.constantFrom(
    ...Object.keys(RULES),
    'transcript.turn',
    'inference.edge.generated',
    'memory.erased',
  );
  const property = fc.property(types, fc.dictionary(keys, fc.jsonValue()), (type, payload) =>
    Number.isFinite(read(type, payload).from),
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
