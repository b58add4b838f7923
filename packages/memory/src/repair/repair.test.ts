import { appendFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { filesHolding, scratchDir } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openSession } from '../../test/workspace.js';

const logIn = ({ cwd }) => join(cwd, '.eventloom', 'shop.jsonl');
const textOf = (machine) => readFileSync(logIn(machine), 'utf8');
const linesOf = (machine) => textOf(machine).split(/(?<=\n)/);
const beside = (machine, name) => join(dirname(logIn(machine)), name);
const DROPBOX = "shop (laptop's conflicted copy 2026-03-01).jsonl";

async function machineWith(text) {
  const cwd = scratchDir('shop');
  mkdirSync(join(cwd, '.eventloom'));
  writeFileSync(logIn({ cwd }), text);
  return openSession({ cwd });
}

/** The ways in which another machine's log arrives. */
const MEETINGS = {
  'a union merge': (mine, theirs) => {
    const own = new Set(linesOf(mine));
    appendFileSync(logIn(mine), theirs.filter((line) => !own.has(line)).join(''));
  },
  'conflict markers': (mine, theirs) => {
    const own = linesOf(mine);
    const at = own.findIndex((line, n) => line !== theirs[n]);
    const same = at < 0 ? own.length : at;
    const sides = [['<<<<<<< HEAD\n'], own.slice(same), ['=======\n'], theirs.slice(same)];
    writeFileSync(logIn(mine), [own.slice(0, same), ...sides, '>>>>>>> main\n'].flat().join(''));
  },
  'a conflicted copy': (mine, theirs) => writeFileSync(beside(mine, DROPBOX), theirs.join('')),
  'a copy named after a machine': (mine, theirs) =>
    writeFileSync(beside(mine, 'shop-LAPTOP.jsonl'), theirs.join('')),
  'a copy saved on Windows': (mine, theirs) =>
    writeFileSync(
      beside(mine, 'shop.sync-conflict-20260301-101500-ABCDEFG.jsonl'),
      `\uFEFF${theirs.join('\n').replaceAll('\n', '\r\n')}`,
    ),
};

async function twoMachines() {
  const desktop = await openSession();
  const shared = await desktop.decide('Use SQLite', { rationale: 'one heron', risks: 'one ibis' });
  return { desktop, laptop: await machineWith(textOf(desktop)), shared };
}

const statusOf = async ({ session }, { citation }) => (await session.show(citation)).fact?.status;

describe.each(Object.keys(MEETINGS))('a log forked by %s', (how) => {
  it('is reported, and rejoined with every citation', async () => {
    const { desktop, laptop } = await twoMachines();
    const pdf = await laptop.decide('Invoices are PDF');
    const csv = await desktop.decide('Exports are CSV');
    await laptop.decide('Invoices are HTML', { supersedes: pdf.citation });
    await desktop.session.status();
    MEETINGS[how](desktop, linesOf(laptop));
    const { session } = desktop;

    expect(await session.verify()).toMatchObject({ ok: false, forked: true });
    expect(await session.status()).toMatchObject({ integrity_ok: false, forked: true });
    expect(JSON.stringify(await session.doctor())).toContain('zaxy repair');
    const forgetting = session.forget({ matching: 'Invoices are PDF' });
    expect(await forgetting.catch((error) => [error.remediation]).then(JSON.stringify)).toContain(
      'zaxy repair',
    );

    const before = textOf(desktop);
    expect(await session.repair({ preview: true })).toMatchObject({ status: 'preview' });
    expect(textOf(desktop)).toBe(before);
    expect(await session.repair()).toMatchObject({ status: 'repaired', total_events: 5 });
    expect(await session.verify()).toMatchObject({ ok: true, forked: false });
    expect(await session.status()).toMatchObject({ integrity_ok: true, event_count: 5 });
    expect(await statusOf(desktop, pdf)).toBe('superseded');
    expect(await statusOf(desktop, csv)).toBe('current');
    expect(await desktop.contents('invoices')).toEqual([expect.stringContaining('HTML')]);
    expect((await session.repair()).status).toBe('nothing_to_repair');

    expect(await session.forget({ citations: [pdf.citation] })).toMatchObject({ complete: true });
    expect(filesHolding(desktop.cwd, 'are PDF')).toEqual([]);
    expect(textOf(desktop)).toContain('Exports are CSV');
  });
});

describe('repair', () => {
  it('carries out what either side erased, also two fields of one event', async () => {
    const { desktop, laptop, shared } = await twoMachines();
    await desktop.decide('Use Postgres', {
      supersedes: ['the old plover plan', 'the old egret plan'],
    });
    const third = await machineWith(textOf(desktop));
    await laptop.decide('Deploy on Fridays');
    const replacing = await laptop.decide('Use the zanzibar store', {
      supersedes: shared.citation,
    });
    const { erasures } = await laptop.session.forget({ citations: [replacing.citation] });
    await desktop.session.forget({ matching: 'plover' });
    await third.session.forget({ matching: 'egret' });
    MEETINGS['a conflicted copy'](desktop, linesOf(laptop));
    MEETINGS['a copy named after a machine'](desktop, linesOf(third));
    await desktop.session.repair();

    expect((await desktop.session.verify()).erasures).toHaveLength(3);
    expect(filesHolding(desktop.cwd, 'plover', 'egret', 'zanzibar')).toEqual([]);
    expect(await desktop.contents('postgres')).toHaveLength(1);
    const proof = await desktop.session.show(erasures[0]);
    expect(await desktop.session.show(replacing.citation)).toMatchObject({
      seal: 'erased',
      erased_by: [proof.citation],
    });
    expect(await statusOf(desktop, shared)).toBe('invalidated');
  });

  it("erases the other side's own import of an erased record, and previews that", async () => {
    const { desktop, laptop, shared } = await twoMachines();
    const path = join(scratchDir(), 'chat.jsonl');
    const turn = (conversation, content) => JSON.stringify({ role: 'user', conversation, content });
    writeFileSync(path, `${turn('bank', 'My card is plover')}\n${turn('lunch', 'Soup is egret')}`);
    for (const { session } of [desktop, laptop]) await session.import([path]);
    await desktop.session.forget({ conversation: 'bank' });
    await desktop.session.forget({ citations: [shared.citation] });
    MEETINGS['a conflicted copy'](laptop, linesOf(desktop));

    expect((await laptop.session.repair({ preview: true })).warnings).toEqual([
      expect.stringMatching(/erases it too.*SQLite/),
      expect.stringMatching(/erases it too.*plover/),
    ]);
    expect(JSON.stringify(await laptop.session.repair())).not.toMatch(/plover|SQLite/);
    expect(filesHolding(laptop.cwd, 'plover', 'SQLite')).toEqual([]);
    expect(await laptop.contents('egret')).toHaveLength(1);
    expect((await laptop.session.verify()).ok).toBe(true);
  });

  it("leaves git's markers in place until then, and tells a new conversation", async () => {
    const { desktop, laptop } = await twoMachines();
    await desktop.append('rule.declared', { rule: 'feed the stork' });
    await laptop.append('rule.declared', { rule: 'feed the crane' });
    await desktop.session.status();
    MEETINGS['conflict markers'](desktop, linesOf(laptop));
    const merging = textOf(desktop);
    expect((await desktop.session.verify()).torn_tail).toBe(false);
    expect(await desktop.session.recall({ kind: 'start' })).toMatch(/zaxy repair[^]*stork/);
    await desktop.decide('Exports are CSV');
    expect(textOf(desktop).startsWith(merging)).toBe(true);
    await desktop.session.repair();
    const { prompt } = await desktop.session.bootstrap();
    for (const word of ['stork', 'crane', 'CSV']) expect(prompt).toContain(word);
    expect(prompt).not.toContain('repair');
  });

  it('keeps refs, unnamed tasks and old citations pointing to their own events', async () => {
    const { desktop, laptop } = await twoMachines();
    const open = await desktop.append('task.proposed', { summary: 'Paint the shed' });
    const done = await laptop.append('task.proposed', { summary: 'Mow the lawn' });
    await laptop.session.setRef('before-mowing');
    await laptop.append('task.completed', { taskId: 'task_2' });
    MEETINGS['a union merge'](desktop, linesOf(laptop));
    await desktop.session.repair();

    expect([await statusOf(desktop, open), await statusOf(desktop, done)]).toEqual([
      'current',
      'superseded',
    ]);
    expect(await desktop.session.refs()).toMatchObject([{ target_seq: 3 }]);
    const late = await desktop.decide('No shed', { supersedes: open.citation });
    expect((await desktop.session.show(late.citation)).closed).toHaveLength(1);
  });

  it('does not seal a changed line again, nor close a gap that is no fork', async () => {
    const { desktop, laptop } = await twoMachines();
    await desktop.decide('Exports are CSV');
    await desktop.decide('Imports are TSV');
    await laptop.decide('Invoices are PDF');
    const cut = await machineWith(linesOf(desktop).toSpliced(1, 1).join(''));
    await expect(cut.session.repair()).rejects.toThrow('lacks e2#');

    MEETINGS['a union merge'](desktop, [linesOf(laptop)[1].replace('PDF', 'DOC')]);
    const before = textOf(desktop);
    await expect(desktop.session.repair()).rejects.toThrow('does not match its hash');
    expect(textOf(desktop)).toBe(before);
  });

  it('leaves a backup, and a session with a similar name, alone', async () => {
    const { desktop } = await twoMachines();
    writeFileSync(beside(desktop, 'shop.jsonl.bak'), textOf(desktop));
    await desktop.decide('Exports are CSV');
    const other = new FileLog(dirname(logIn(desktop)), 'shop-2');
    await other.append([{ type: 'note', actor: 'user', payload: { text: 'apart' } }]);
    expect((await desktop.session.repair()).status).toBe('nothing_to_repair');
    expect(await desktop.session.forget({ matching: 'SQLite' })).toMatchObject({
      complete: true,
      warnings: [expect.stringContaining('shop.jsonl.bak')],
    });
  });

  it('is finished by the next one, wherever a crash stopped its writing', async () => {
    const { desktop, laptop } = await twoMachines();
    await laptop.decide('Invoices are PDF');
    await desktop.decide('Exports are CSV');
    MEETINGS['a conflicted copy'](desktop, linesOf(laptop));
    await desktop.session.repair();
    const whole = textOf(desktop);
    for (const length of [0, 10, whole.indexOf('\n') + 1, whole.length - 30, whole.length]) {
      const crashed = await machineWith(whole.slice(0, length));
      writeFileSync(`${logIn(crashed)}.repaired`, whole);
      MEETINGS['a conflicted copy'](crashed, linesOf(laptop));
      await crashed.session.repair();
      expect(textOf(crashed)).toBe(whole);
      expect(readdirSync(dirname(logIn(crashed))).filter((name) => /^shop/.test(name))).toEqual([
        'shop.jsonl',
      ]);
    }
    writeFileSync(`${logIn(desktop)}.repair.tmp`, whole.slice(0, -200));
    await desktop.session.forget({ matching: 'SQLite' });
    expect(existsSync(`${logIn(desktop)}.repair.tmp`)).toBe(false);
  });

  it('brings machines that work and meet in any order to one log with all that they did', async () => {
    const step = fc.record({
      on: fc.nat(2),
      act: fc.constantFrom('decide', 'decide', 'supersede', 'forget', 'meet', 'meet'),
      pick: fc.nat(50),
      how: fc.constantFrom(...Object.values(MEETINGS)),
    });
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 8, maxLength: 18 }),
      async (steps) => {
        const { desktop, laptop } = await twoMachines();
        const machines = [desktop, laptop, await machineWith(textOf(desktop))];
        const known = machines.map(() => new Set());
        const meet = async (on, other, how) => {
          how(machines[on], linesOf(machines[other]));
          await machines[on].session.repair();
          for (const fact of known[other]) known[on].add(fact);
        };
        for (const [n, { on, act, pick, how }] of steps.entries()) {
          const picked = [...known[on]].filter(({ isErased }) => !isErased)[pick % known[on].size];
          if (act === 'meet') await meet(on, (on + 1 + (pick % 2)) % 3, how);
          else if (act === 'forget' && picked) {
            await machines[on].session.forget({ citations: [picked.citation] });
            picked.isErased = true;
          } else {
            const old = act === 'supersede' ? picked : undefined;
            const more = old ? { supersedes: old.citation } : {};
            const { citation } = await machines[on].decide(`choice${n}x`, more);
            known[on].add({ citation, name: `choice${n}x` });
            if (old) old.isReplaced = true;
          }
        }
        for (const [on, other] of [
          [0, 1],
          [0, 2],
          [1, 0],
          [2, 1],
          [0, 2],
        ])
          await meet(on, other, MEETINGS['a conflicted copy']);

        expect(new Set(machines.map(textOf)).size).toBe(1);
        expect((await desktop.session.verify()).ok).toBe(true);
        for (const { citation, name, isErased, isReplaced } of known[0]) {
          const { seal, fact } = await desktop.session.show(citation);
          expect(textOf(desktop).split(name).length - 1).toBe(isErased ? 0 : 1);
          if (isErased) expect(seal).toBe('erased');
          else expect([fact.summary, fact.status === 'current']).toEqual([name, !isReplaced]);
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  }, 120_000);
});

it('keeps what was reflected on, and what a rule quotes', async () => {
  const { desktop, laptop } = await twoMachines();
  await desktop.say('Use the staging host', { record_id: 'desktop' });
  await new Promise((resume) => setTimeout(resume, 5));
  const turn = await laptop.say('Never deploy to zebra', { record_id: 'laptop' });
  const quotes = [{ citation: turn.citation, text: 'deploy to zebra' }];
  await laptop.append('rule.declared', { rule: 'Spare that host', quotes });
  await laptop.session.reflect({ finished: (await laptop.session.reflect()).page });
  MEETINGS['a conflicted copy'](desktop, linesOf(laptop));
  await desktop.session.repair();

  expect((await desktop.session.reflect()).turns).toMatchObject([{ text: 'Use the staging host' }]);
  await desktop.session.forget({ citations: [turn.citation] });
  expect(filesHolding(desktop.cwd, 'zebra')).toEqual([]);
});
