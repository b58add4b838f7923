import { scratchDir } from '@zaxy/tools/testing';
import { afterEach, expect, test } from 'vitest';
import { Memory } from '../memory.js';

const opened: Memory[] = [];
afterEach(() => Promise.all(opened.splice(0).map((memory) => memory.close())));

function open(cwd, backend = 'builtin') {
  opened.push(new Memory({ cwd, settings: { PROJECTION_BACKEND: backend } }));
  return opened.at(-1).session();
}

async function history() {
  const cwd = scratchDir();
  const session = await open(cwd);
  const add = (type, day, payload) =>
    session.append({ type, actor: 'agent', payload: { ...payload, valid_from: `2025-03-${day}` } });
  const edge = {
    source: { name: 'Use Valkey', type: 'decision' },
    target: { name: 'eviction', type: 'issue' },
    relation_type: 'causes',
  };
  await add('task.proposed', '01', { taskId: 'cache' });
  await add('decision.made', '02', { decision: 'Use Memcached', task_id: 'cache' });
  await add('decision.made', '05', { decision: 'Use Redis', supersedes: 'Use Memcached' });
  const last = await add('decision.made', '09', {
    decision: 'Use Valkey',
    supersedes: 'Use Redis',
  });
  await add('inference.edge.generated', '10', edge);
  await add('inference.edge.retracted', '11', edge);
  await add('task.completed', '12', { taskId: 'cache' });
  await add('decision.made', '13', { decision: 'Indent with tabs' });
  return { cwd, session, citation: last.citation };
}

function sentences({ nodes, edges }) {
  const name = (id) => nodes.find((node) => node.entity_id === id).entity_name;
  const day = (time) => time?.slice(8, 10) ?? '';
  return edges.map(
    (edge) =>
      `${name(edge.source)} ${edge.type} ${name(edge.target)} ${day(edge.valid_from)}-${day(edge.valid_to)}`,
  );
}

test('follows supersession, keeps ended relations, and stops at an actor', async () => {
  const { session, citation } = await history();
  const graph = await session.neighbourhood({ citation });

  expect(graph).toMatchObject({ drawn_from: 'log', backend: 'builtin', truncated: false });
  expect(sentences(graph)).toEqual(
    expect.arrayContaining([
      'Use Memcached superseded_by Use Redis 05-',
      'Use Redis superseded_by Use Valkey 09-',
      'Use Valkey causes eviction 10-11',
      'cache has_decision Use Memcached 02-',
    ]),
  );
  const byName = Object.fromEntries(graph.nodes.map((node) => [node.entity_name, node]));
  expect(byName['Indent with tabs']).toBeUndefined();
  expect(byName.cache.versions.map((each) => each.end_reason)).toEqual(['superseded', null]);

  const ofActor = await session.neighbourhood({ entityId: byName.agent.entity_id });
  expect(ofActor.nodes.map((node) => node.entity_name)).toContain('Indent with tabs');
});

test('draws the same graph from the log when the backend fails, and says why', async () => {
  const { cwd, session, citation } = await history();
  const { nodes, edges } = await session.neighbourhood({ citation });
  const degraded = await (await open(cwd, 'absent-store')).neighbourhood({ citation });
  expect(degraded).toMatchObject({ nodes, edges, drawn_from: 'log', backend: 'absent-store' });
  expect(degraded.backend_error.code).toBe('package_missing');
});

test('says when it leaves relations out', async () => {
  const session = await open(scratchDir());
  const files = Array.from({ length: 60 }, (_, index) => `src/${index}.ts`);
  const payload = { decision: 'Rename everything', files };
  const { citation } = await session.append({ type: 'decision.made', actor: 'agent', payload });
  const graph = await session.neighbourhood({ citation });
  expect(graph.truncated).toBe(true);
  expect(graph.edges).toHaveLength(20);
  expect(graph.left_out).toBe(41);
  const whole = await session.neighbourhood({ citation, limit: 100 });
  expect(whole).toMatchObject({ truncated: false, left_out: 0 });
});

test('does not count what lies beyond a run as left out', async () => {
  const session = await open(scratchDir());
  const add = (type, payload) => session.append({ type, actor: 'agent', payload });
  const { citation } = await add('task.proposed', { taskId: 'cache' });
  await add('command.completed', { command: 'make', taskId: 'cache' });
  const graph = await session.neighbourhood({ citation });
  expect(graph.nodes.map((node) => node.entity_type)).toContain('command_run');
  expect(graph).toMatchObject({ truncated: false, left_out: 0 });
});

test('refuses what is not in the graph', async () => {
  const { session } = await history();
  const payload = { role: 'user', content: 'Hello' };
  const turn = await session.append({ type: 'transcript.turn', actor: 'user', payload });
  for (const target of [{ citation: turn.citation }, { citation: 'e99' }, { entityId: 'none' }])
    await expect(session.neighbourhood(target)).rejects.toMatchObject({ code: 'not_found' });
  await expect(session.neighbourhood({})).rejects.toMatchObject({ code: 'invalid_request' });
});

test('lists each stated entity once, newest first', async () => {
  const { session } = await history();
  const listed = async (options) =>
    (await session.recentFacts(options)).facts.map((fact) => [fact.entity_name, fact.current]);
  expect(await listed({ limit: 4 })).toEqual([
    ['Indent with tabs', true],
    ['cache', true],
    ['Use Valkey', true],
    ['Use Redis', false],
  ]);
  expect(await listed({ text: ' VALKEY use ' })).toEqual([['Use Valkey', true]]);
});
