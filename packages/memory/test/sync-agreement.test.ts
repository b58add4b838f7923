import { setTimeout as sleep } from 'node:timers/promises';
import { filesHolding } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { newClone, newTeam, publishedOn } from './replicas.js';

const DAYS = ['2024-01-01', '2024-02-01', '2024-03-01'];
const RUNS = Number(process.env.ZAXY_TEST_SYNC_RUNS ?? 5);
const SEED = Number(process.env.ZAXY_TEST_SYNC_SEED ?? 20_261_231);

const step = fc.record({
  who: fc.nat(),
  kind: fc.constantFrom(
    ...['decide', 'decide', 'note', 'task', 'complete', 'supersede', 'supersede', 'rename'],
    ...['invalidate', 'erase', 'sync', 'sync', 'sync', 'sync'],
  ),
  name: fc.nat(2),
  pick: fc.nat(),
  // Few days, so that they tie.
  from: fc.option(fc.constantFrom(...DAYS), { freq: 2, nil: undefined }),
  until: fc.oneof({ weight: 6, arbitrary: fc.constant(undefined) }, fc.constantFrom(...DAYS)),
});

const picked = (list, pick) => list[pick % list.length];

/** Each fact has a word of its own, by which the replicas' answers are compared. */
async function play(member, { kind, name, pick, from, until }, word, erased) {
  const { session, append, decide } = member;
  const current = (await session.exportFacts()).facts;
  const times = { valid_from: from, valid_to: until };
  const task = picked(
    current.filter(({ entity_type: type }) => type === 'task'),
    pick,
  );
  const fact = picked(current, pick);
  const rationale = `shared ${word}`;
  const write = (written) =>
    written.then(({ citation }) => member.written.push({ citation, word }));
  if (kind === 'decide') await write(decide(`Plan ${name}`, { rationale, ...times }));
  if (kind === 'note')
    await write(append('note.added', { key: `n${name}`, body: rationale, ...times }));
  if (kind === 'task') await write(append('task.proposed', { summary: rationale }));
  if (kind === 'complete' && task)
    await write(append('task.completed', { taskId: task.entity_name, summary: rationale }));
  if (kind === 'supersede' && fact)
    await write(decide(`Plan ${word}`, { rationale, supersedes: fact.citation, valid_from: from }));
  if (kind === 'rename')
    await write(
      decide(`Plan ${word}`, { rationale, supersedes: `Plan ${name}`, valid_from: from }),
    );
  if (kind === 'invalidate' && fact)
    await session.invalidate({ citation: fact.citation, invalidAt: from });
  if (kind === 'erase' && member.written.length > 0) {
    const { citation, word: its } = picked(member.written, pick);
    await session.forget({ citations: [citation] });
    erased.add(its);
  }
  if (kind === 'sync') await member.sync();
}

const wordsIn = (texts) => texts.map((text) => /shared (\w+)/.exec(text)[1]).sort();

async function answers({ session, facts }, times) {
  const asOf = [];
  for (const time of times) {
    const { items } = await session.verbatim('shared', { asOf: time, limit: 100 });
    asOf.push([time, wordsIn(items.map(({ content }) => content))]);
  }
  return { current: wordsIn(await facts()), asOf };
}

it('leaves replicas with the same facts, now and at any time, whatever they did in which order', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 3, max: 5 }),
    fc.array(step, { minLength: 45, maxLength: 60 }),
    async (count, steps) => {
      const { remote, members, meet } = await newTeam(
        ['Ann', 'Ben', 'Cy', 'Di', 'Ed'].slice(0, count),
      );
      const [times, erased] = [[...DAYS, '2024-02-15'], new Set()];
      for (const member of members) member.written = [];
      for (const [at, each] of steps.entries()) {
        await play(picked(members, each.who), each, `word${at}number`, erased);
        if (at % 8 === 0) times.push(new Date().toISOString());
        await sleep(2);
      }
      await meet();
      // It gets everything in another order, and never sees what was erased.
      const late = await newClone(remote, 'Flo');
      await late.sync();

      const expected = await answers(members[0], times);
      for (const member of [...members, late]) {
        expect(await answers(member, times)).toEqual(expected);
        expect((await member.session.verify()).ok).toBe(true);
        const again = await member.sync();
        expect(again).toMatchObject({ received: 0, outgoing: { records: 0, withdrawals: 0 } });
        expect(again.replicas.filter(({ refused }) => refused)).toEqual([]);
        if (erased.size > 0) expect(filesHolding(member.cwd, ...erased)).toEqual([]);
        await member.memory.close();
      }
      for (const word of erased) expect(publishedOn(remote)).not.toContain(word);
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
}, 3_000_000);
