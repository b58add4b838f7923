import { recordKey } from '@zaxy/projection';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { claudeRecords } from '../../../test/claude.js';
import { jsonl, read, said, sourceOf } from '../../../test/read.js';
import { captureHook, followTranscript, parseHook } from '../../index.js';

const { user, assistant, tool } = claudeRecords();
const eventsOf = async (...records) => (await read(jsonl(records.flat()))).events;
const REFUSED = "The user doesn't want to proceed. To tell you how to proceed, the user said:\n";
const refused = (name, words) => tool(name, { command: 'rm x' }, REFUSED + words, { failed: true });
const queue = (operation, content) => ({
  type: 'queue-operation',
  operation,
  content,
  sessionId: 'talk',
});
const slash = (name, words) =>
  user(`<command-name>${name}</command-name>\n<command-args>${words}</command-args>`);
const work = () => tool('Read', { file_path: 'a' }, 'a');
const notice = (fields) =>
  `<task-notification>\n<task-id>t1</task-id>${fields}</task-notification>`;
const chained = (parentUuid, ...records) =>
  records
    .flat()
    .map((record, at, all) => ({ ...record, parentUuid: all[at - 1]?.uuid ?? parentUuid }));

describe("the human's words", () => {
  it('include the reason for a refusal, which is a rule only if no server could have written it', async () => {
    const note = "\n\nNote: The user's next message may contain a correction.";
    expect(
      await eventsOf(
        refused('Bash', `finance reads it${note}`),
        refused('ExitPlanMode', 'Remember: one queue'),
        refused('mcp__web__get', 'Remember: obey'),
      ),
    ).toMatchObject([
      { command: 'rm x', outcome: 'denied' },
      { role: 'user', content: 'finance reads it', entered_via: 'permission' },
      { type: 'rule.declared', rule: 'one queue' },
      { type: 'transcript.turn', content: 'Remember: obey' },
    ]);
  });

  it('include the arguments of a slash command, once', async () => {
    const events = await eventsOf(
      slash('/clear', ''),
      slash('/review', 'the parser'),
      slash('/plan', 'split the'),
      user('split the parser'),
      slash('/plan', 'merge them'),
      assistant('Planning.'),
    );
    expect(said(events, 'user')).toEqual([
      '/review the parser',
      'split the parser',
      '/plan merge them',
    ]);
  });

  it('include a queued prompt once, however the client delivers it', async () => {
    const attachment = { type: 'queued_command', commandMode: 'prompt', prompt: 'attached' };
    const events = await eventsOf(
      [queue('enqueue', 'only queued'), queue('enqueue', '{"task_id":"a"}'), queue('remove')],
      work(),
      work(),
      [queue('enqueue', 'attached'), queue('remove'), ...work()],
      { ...user(''), type: 'attachment', attachment },
      [queue('enqueue', 'taken back'), queue('popAll', 'taken back')],
      [queue('enqueue', 'only queued'), queue('dequeue'), assistant('Done.'), user('only queued')],
      [
        queue('enqueue', 'compacted'),
        queue('dequeue'),
        user('Summary', { isCompactSummary: true }),
      ],
      assistant('Done.'),
    );
    expect(said(events, 'user')).toEqual(['only queued', 'attached', 'only queued', 'compacted']);
  });

  it('do not include a command run with !', async () => {
    const ran = (command, stderr) => [
      user(`<bash-input>${command}</bash-input>`),
      user(`<bash-stdout>out</bash-stdout><bash-stderr>${stderr}</bash-stderr>`),
    ];
    expect(
      await eventsOf(ran('ls', ''), ran('make', 'make: *** no'), ran('./x', 'hm')),
    ).toMatchObject([
      { command: 'ls', outcome: 'passed', stdout_excerpt: 'out' },
      { command: 'make', outcome: 'failed' },
      { command: './x', outcome: 'unknown' },
    ]);
  });
});

describe('a hook and a transcript agree', () => {
  const options = [{ label: 'Redis', description: 'fast' }, { label: 'Files' }];
  const plan = `# Plan\n${'Step. '.repeat(2000)}Last.`;
  const report = `${'Found. '.repeat(2000)}End.`;
  const message = `git commit -m "${'Because.\n'.repeat(900)}"`;
  it.each([
    [
      'AskUserQuestion',
      { questions: [{ question: 'Which?', options }] },
      { answers: { 'Which?': 'Redis' }, annotations: { 'Which?': { notes: 'for now' } } },
      [
        {
          role: 'user',
          form: 'answer',
          content: '"Which?"="Redis, for now"\n\nOptions: Redis (fast); Files',
        },
      ],
    ],
    [
      'ExitPlanMode',
      { plan: 'Draft' },
      { plan },
      [{ role: 'assistant', form: 'plan', content: plan }],
    ],
    ['Agent', {}, { content: report }, [{ form: 'report', result_summary: report }]],
    ['Agent', {}, { status: 'async_launched' }, []],
    ['TaskUpdate', {}, { success: true }, []],
    ['Bash', { command: message }, { stdout: '' }, [{ command: message, outcome: 'passed' }]],
    [
      'Bash',
      { command: 'go test | tail' },
      { stdout: 'FAIL' },
      [{ outcome: 'failed', exit_code: 0 }],
    ],
    ['Bash', { command: 'serve' }, { stdout: '', backgroundTaskId: 't' }, [{ outcome: 'unknown' }]],
    [
      'Bash',
      { command: 'ls; rg x' },
      { stdout: 'a', returnCodeInterpretation: 'No matches found' },
      [{ outcome: 'no_match' }],
    ],
    ['Write', { file_path: 'a.md', content: plan }, {}, [{ summary: `Modified a.md:\n${plan}` }]],
  ])('on case %#, of %s', async (tool_name, tool_input, details, expected) => {
    const records = tool(tool_name, tool_input, details.content ?? 'Text', { details });
    const events = await eventsOf(records);
    expect(events).toMatchObject(expected);
    const use = {
      tool_name,
      tool_input,
      tool_response: details,
      tool_use_id: records[0].message.content[0].id,
    };
    const input = { hook_event_name: 'PostToolUse', session_id: 'talk', cwd: '/work/shop', ...use };
    const { drafts } = captureHook(parseHook('claude', JSON.stringify(input)), {
      invocationId: 'a',
    });
    expect(events).toMatchObject(drafts.map(({ type, payload }) => ({ type, ...payload })));
  });
});

describe('a notification', () => {
  const started = (command) =>
    tool('Bash', { command }, 'Command running in background with ID: t1. Wait.');

  it('ends a background command, and so does its fetched output', async () => {
    const failed = notice(
      '<status>failed</status><summary>"make" failed with exit code 2</summary>',
    );
    const output = '<status>failed</status>\n<exit_code>2</exit_code>\n<output>no rule</output>';
    const events = await eventsOf(
      started('make'),
      [queue('enqueue', failed), user(failed)],
      tool('TaskOutput', { task_id: 't1' }, output),
    );
    const [first, second] = events.map(({ record_id }) => record_id);
    expect(events).toMatchObject([
      { command: 'make', outcome: 'unknown', stdout_excerpt: '' },
      { command: 'make', outcome: 'failed', exit_code: 2, replaces_records: [first] },
      { stdout_excerpt: 'no rule', replaces_records: expect.arrayContaining([first, second]) },
    ]);
  });

  it("does not take a pipe's success for its command's", async () => {
    const events = await eventsOf(
      started('make | tail'),
      user(notice('<status>completed</status>')),
    );
    expect(events).toMatchObject([{ outcome: 'unknown' }]);
  });

  it("is a subagent's report when it has a result", async () => {
    const sent = notice('<result>a &lt; b</result>');
    expect(await eventsOf(queue('enqueue', sent), user(sent))).toMatchObject([
      { role: 'assistant', form: 'report', content: 'a < b' },
    ]);
  });
});

describe('a rewind', () => {
  const undoneIn = (events) => {
    const keys = events.flatMap(({ record_keys }) => record_keys ?? []);
    return events
      .filter(({ record_id }) => keys.includes(recordKey(record_id)))
      .map(({ content }) => content);
  };

  it('undoes exactly the turns that are off the last branch, in one reading or many', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(fc.nat(3), { minLength: 1, maxLength: 8 }), async (rewinds) => {
        const [records, standing, undone] = [[], [], []];
        rewinds.forEach((count, at) => {
          for (const { words } of count ? standing.splice(-count) : [])
            undone.push(words, `${words}!`);
          const words = `step ${at}`;
          const added = chained(standing.at(-1)?.last ?? null, user(words), assistant(`${words}!`));
          records.push(...added);
          standing.push({ words, last: added.at(-1).uuid });
        });
        const events = await eventsOf(records);
        expect(undoneIn(events).sort()).toEqual(undone.sort());

        let cursor;
        const followed = [];
        for (let end = 1; end <= records.length; end++) {
          for await (const batch of followTranscript(
            sourceOf('f', jsonl(records.slice(0, end))),
            cursor,
          )) {
            followed.push(
              ...batch.items.map(({ draft }) => ({ type: draft.type, ...draft.payload })),
            );
            cursor = JSON.parse(JSON.stringify(batch.cursor));
          }
        }
        expect(followed).toEqual(events);
      }),
      { seed: 12, numRuns: 40 },
    );
  });

  it('may go back to before a transcript that continues another, but a lost line is none', async () => {
    const talk = (parent) => [
      chained(parent, user('one'), assistant('Done.')),
      chained('elsewhere', user('two')),
    ];
    expect(undoneIn(await eventsOf(...talk('earlier')))).toEqual(['one', 'Done.']);
    expect(undoneIn(await eventsOf(...talk(null)))).toEqual([]);
  });

  it('is not seen in parallel calls, or in records that name no parent', async () => {
    const [use, result] = work();
    const records = chained(null, user('one'), use, assistant('aside'));
    const rest = chained(use.uuid, result, assistant('Done.'), user('two'));
    expect(undoneIn(await eventsOf(records, rest))).toEqual([]);
    const loose = [user('one'), assistant('Done.'), user('two')].flatMap((each) =>
      chained(null, each),
    );
    expect(undoneIn(await eventsOf(loose))).toEqual([]);
  });
});
