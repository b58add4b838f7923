import { afterEach, beforeEach, expect, it } from 'vitest';
import { day, draft, TestSession } from '../conformance/index.js';
import { recordKey, toEntity } from '../index.js';
import { stillHolds } from './lifetime.js';

let session;
beforeEach(async () => void (session = await TestSession.create()));
afterEach(() => session.remove());

const undated = (type, payload) => ({ type, actor: 'agent', payload });
const ends = (...seqs) => seqs.map((seq) => session.ledger.fact(seq).validTo);

it('closes by citation only when the hash matches', async () => {
  await session.record(
    draft('decision.made', { decision: 'a' }),
    draft('goal.created', { title: 'b' }),
  );
  const wrong = session.ledger
    .fact(3)
    .citation.replace(/#./, (start) => (start === '#0' ? '#1' : '#0'));
  const supersedes = [session.ledger.fact(2).citation, wrong];
  await session.record(draft('decision.made', { decision: 'c', supersedes }, 4));
  expect(ends(2, 3)).toEqual([day(4), null]);
  expect(session.ledger.ending(2)).toEqual({ at: day(4), reason: 'superseded', bySeq: 4 });
  expect(session.ledger.asRecordedAt(3).fact(2).validTo).toBeNull();
});

it('lets a backdated correction close an undated fact, in any spelling of its name', async () => {
  await session.record(
    undated('decision.made', { decision: 'Use Redis' }),
    draft('decision.made', { decision: 'Use SQLite', supersedes: 'use  redis.' }),
  );
  const { validFrom, validTo } = session.ledger.fact(2);
  expect(validTo).toBe(validFrom);
});

it('opens and closes nothing on feedback or a mention', async () => {
  await session.record(
    draft('task.proposed', { taskId: 'T-1' }),
    draft('task.claimed', { taskId: 'T-1' }, 1),
    draft('memory.reinforced', { entity_name: 'T-1', entity_type: 'task' }, 2),
    draft('command.completed', { command: 'make', taskId: 'T-1' }, 3),
  );
  expect(session.ledger.versions('T-1')).toMatchObject([{ seq: 2, validTo: null }]);
  expect(session.ledger.votes(2)).toBe(1);
});

it('retires the chunks of a changed document', async () => {
  const chunk = (sha256, line, onDay) =>
    draft(
      'document.indexed',
      { path: 'a.md', start_line: line, end_line: line, content: 'x', sha256 },
      onDay,
    );
  await session.record(
    chunk('1', 1, 0),
    chunk('1', 2, 0),
    chunk('2', 1, 5),
    chunk('2', 7, 5),
    chunk('1', 1, 8),
  );
  expect(ends(2, 3, 4, 5, 6)).toEqual([day(5), day(5), day(8), day(8), null]);
});

it('joins a failure to the edits that made it pass', async () => {
  const run = (exit_code, conversation = 'c') =>
    draft('command.completed', { command: 'npm test', exit_code, conversation });
  const edit = (path, conversation = 'c') => draft('file.edit.applied', { path, conversation });
  await session.record(
    edit('before.ts'),
    run(1),
    edit('fix.ts'),
    edit('elsewhere.ts', 'd'),
    run(0, 'd'),
    run(0),
    run(0),
  );
  const failure = toEntity({ type: 'command_run', name: 'shared-name:npm test:3' });
  const inferred = [...session.ledger.relationsOf(failure.id)].filter(({ inference }) => inference);
  expect(inferred.map(({ seq, type, target }) => [seq, type, target.name])).toEqual([
    [7, 'passed_in', 'shared-name:npm test:7'],
    [7, 'fixed_by', 'shared-name:fix.ts:4'],
  ]);
});

it('marks undone records, and lets an earlier statement of an undone rule stand', async () => {
  await session.record(
    draft('rule.declared', { rule: 'Use tabs', record_id: 'a' }, 1),
    draft('rule.declared', { rule: 'Use tabs', record_id: 'b' }, 2),
    draft('transcript.turn', { content: 'Switch', record_id: 'by-hook', provisional: true }, 3),
    undated('hook.paired', { seqs: [4], record_keys: [recordKey('c')] }),
    undated('transcript.undone', { record_keys: ['b', 'c', 'absent'].map(recordKey) }),
  );
  const { ledger } = session;
  expect([2, 3, 4, 5].filter((seq) => ledger.isUndone(seq))).toEqual([3, 4]);
  expect(ledger.asRecordedAt(5).isUndone(3)).toBe(false);
  expect(ends(2, 3)).toEqual([null, day(2)]);
  expect(ledger.holding(ledger.fact(2).entity, day(9)).seq).toBe(2);
});

it('closes a record that a fuller one replaces', async () => {
  await session.record(
    draft('command.completed', { command: 'make', outcome: 'unknown', record_id: 'a' }, 1),
    draft('command.completed', { command: 'make', record_id: 'b', replaces_records: ['a'] }, 2),
  );
  expect(ends(2, 3)).toEqual([day(1), null]);
});

it('gives facts and turns one lifetime, in which only a fact waits for its date', async () => {
  const turn = (content, more) => draft('transcript.turn', { role: 'user', content, ...more }, 2);
  await session.record(
    draft('decision.made', { decision: 'Use Redis' }, 2),
    turn('Redis it is'),
    turn('We are closed this week', { valid_to: new Date(day(4)).toISOString() }),
  );
  const events = await session.log.get([2, 3, 4].map((seq) => ({ seq })));
  const supersedes = session.ledger.fact(2).citation;
  await session.record(draft('decision.made', { decision: 'Use SQLite', supersedes }, 6));
  const holding = (on) =>
    events.map((event) => stillHolds(session.ledger.lifetime(event), day(on)));
  expect([1, 3, 5, 7].map(holding)).toEqual([
    [false, true, true],
    [true, true, true],
    [true, true, false],
    [false, true, false],
  ]);
});
