import { recordKey } from '@zaxy/projection';
import { expect, it } from 'vitest';
import { call, envelope, event, idAt, meta } from '../../../test/codex.js';
import { jsonl, read, said } from '../../../test/read.js';

const eventsOf = async (...records) =>
  (await read(jsonl([meta(idAt(0)), ...records.flat()]))).events;
const turn = (text) => [
  event('user_message', { message: text }),
  event('agent_message', { message: `${text}!` }),
];
const item = (type, fields) =>
  event('item_completed', { item: { type, id: `exec-${idAt(1)}`, ...fields } });
const ran = (fields) =>
  item('CommandExecution', { command: ['bash', '-lc', 'make'], exit_code: 0, ...fields });
const script = (source, status, output, ...inner) => {
  const [begin, end] = call(
    1,
    'exec',
    source,
    `Script ${status}\nWall time 1 seconds\nOutput:\n${output}`,
  );
  return [begin, ...inner, end];
};
const MAKE = 'text(await tools.exec_command({cmd: "make"}))';

it("stores a script's command once, with or without an event of its own", async () => {
  const output = '{"exit_code":0,"output":"built"}';
  for (const inner of [[ran({ aggregated_output: 'built' })], []]) {
    expect(await eventsOf(script(MAKE, 'completed', output, ...inner))).toMatchObject([
      { command: 'make', outcome: 'passed', stdout_excerpt: 'built' },
    ]);
  }
});

it("keeps a script's failed patch", async () => {
  const source =
    'tools.apply_patch("*** Begin Patch\\n*** Update File: a.ts\\n-x\\n*** End Patch")';
  const error = 'apply_patch verification failed: no such lines';
  expect(await eventsOf(script(source, 'failed', `Script error:\n${error}`))).toMatchObject([
    { tool_name: 'apply_patch', status: 'error', path: 'a.ts', result_summary: error },
  ]);
});

it('replaces the record of a command that outlived its turn when it ends', async () => {
  const events = await eventsOf(
    script(MAKE, 'completed', '{"session_id":7,"output":"so far"}'),
    event('task_complete'),
    ran({ process_id: '7', exit_code: 2 }),
  );
  expect(events).toMatchObject([
    { command: 'make', outcome: 'unknown', stdout_excerpt: 'so far' },
    { command: 'make', outcome: 'failed', replaces_records: [events[0].record_id] },
  ]);
});

it('knows a command that was declined or cut off', async () => {
  expect(await eventsOf(ran({ status: 'declined', exit_code: -1 }))).toMatchObject([
    { outcome: 'denied' },
  ]);
  expect(await eventsOf(ran({ exit_code: -1 }))).toMatchObject([{ outcome: 'unknown' }]);
});

it('stores a command run with ! once', async () => {
  const text =
    '<user_shell_command>\n<command>\nmake\n</command>\n<result>\nExit code: 2\nDuration: 0.1 seconds\nOutput:\nno\n</result>\n</user_shell_command>';
  const message = envelope('response_item', { type: 'message', role: 'user', content: [{ text }] });
  const told = ran({ source: 'user_shell', exit_code: 2, aggregated_output: 'no' });
  for (const records of [[message], [told, message]])
    expect(await eventsOf(records)).toMatchObject([
      { command: 'make', exit_code: 2, stdout_excerpt: 'no' },
    ]);
});

it('marks the turns that were rolled back', async () => {
  const events = await eventsOf(
    turn('a'),
    turn('b'),
    turn('c'),
    event('thread_rolled_back', { num_turns: 2 }),
    turn('d'),
  );
  const keys = events.flatMap(({ record_keys }) => record_keys ?? []);
  const undone = events.filter(({ record_id }) => keys.includes(recordKey(record_id)));
  expect(undone.map(({ content }) => content)).toEqual(['b', 'b!', 'c', 'c!']);
});

it('takes menu answers and an approved plan', async () => {
  const questions = [{ id: 'db', question: 'Which?', options: [{ label: 'Redis' }] }];
  const events = await eventsOf(
    call(1, 'request_user_input', { questions }, '{"answers":{"db":{"answers":["Redis"]}}}'),
    item('Plan', { text: '# Use Redis' }),
    event('user_message', { message: 'Implement the plan.' }),
  );
  expect(events.filter(({ form }) => form)).toMatchObject([
    { role: 'user', form: 'answer', content: '"Which?"="Redis"\n\nOptions: Redis' },
    { role: 'assistant', form: 'plan', content: '# Use Redis' },
  ]);
});

it("takes no review's prompt for the user's, and nothing of a guardian's thread", async () => {
  const review = [
    event('entered_review_mode'),
    ...turn('Review the diff'),
    event('exited_review_mode'),
  ];
  expect(said(await eventsOf(review, turn('Fix it')), 'user')).toEqual(['Fix it']);
  const guardian = meta(idAt(0), { source: { subagent: { other: 'guardian' } } });
  expect((await read(jsonl([guardian, ...turn('Allow?')]))).events).toEqual([]);
});
