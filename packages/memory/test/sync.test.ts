import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { recordKey } from '@zaxy/projection';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { git, newClone, newRemote, newTeam, openReplica, publishedOn } from './replicas.js';

const said = (content, id) => ({
  source: 'codex',
  role: 'user',
  content,
  conversation: 'c1',
  record_id: id,
});

describe('in a team', () => {
  it("carries facts with their author's name and their own time, and leaves conversations at home", async () => {
    const { remote, members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.append('transcript.turn', said('please keep commits small, my cat agrees', 't1'));
    const quotes = [{ citation: 'latest', text: 'keep commits small, my cat agrees' }];
    await alice.append(
      'rule.declared',
      { rule: 'Keep commits small', quotes, conversation: 'c1' },
      'assistant',
    );
    await alice.decide('Use SQLite', { rationale: 'One file' });
    await alice.append('diary.entry', { text: 'an untyped musing' });
    await meet();

    expect(await bob.facts()).toEqual(['Keep commits small', 'Use SQLite — rationale: One file']);
    expect(publishedOn(remote)).not.toMatch(/cat agrees|musing|"c1"/);
    const briefing = await bob.briefing();
    expect(briefing).toContain('rule (from Alice): Keep commits small');
    expect(briefing).toContain('decision (from Alice): Use SQLite');
    expect((await bob.session.checkout('Which database?, SQLite?')).prompt).toContain(
      '(from Alice)',
    );
    const [[theirs], [own]] = await Promise.all(
      [bob, alice].map(async ({ session }) => (await session.blame('Use SQLite')).versions),
    );
    expect(theirs).toMatchObject({ valid_from: own.valid_from, origin: { author: 'Alice' } });
    expect((await bob.session.show(theirs.citation)).origin.author).toBe('Alice');
    expect((await bob.session.log()).entries.at(-1).origin.author).toBe('Alice');
    expect(git(bob.cwd, 'for-each-ref') + git(bob.cwd, 'status', '--porcelain')).toBe('');
  });

  it('sends nothing before the user agrees, and takes nothing before they trust', async () => {
    const remote = newRemote();
    const [alice, bob] = [await newClone(remote, 'Alice'), await newClone(remote, 'Bob')];
    await alice.decide('Use SQLite');
    const asked = await alice.session.sync();
    expect(asked).toMatchObject({
      status: 'needs_consent',
      outgoing: { events: [{ summary: 'Use SQLite' }] },
    });
    expect(publishedOn(remote)).toBe('');
    const { replica } = await alice.session.sync({ yes: true });
    expect((await alice.session.sync({ all: true })).status).toBe('needs_consent');

    expect((await bob.session.sync({ yes: true })).replicas[1]).toMatchObject({
      author: 'Alice',
      trust: 'untrusted',
      waiting: 1,
    });
    expect(await bob.facts()).toEqual([]);
    await bob.session.sync({ trust: [replica.slice(0, 8)] });
    expect(await bob.facts()).toEqual(['Use SQLite']);

    const late = await newClone(remote, 'Cy');
    await late.decide('Use Redis');
    await late.sync();
    await bob.session.sync();
    expect(await bob.facts()).toEqual(['Use SQLite']);
  });

  it('asks again when the same name leads to another remote', async () => {
    const { remote, members } = await newTeam(['Alice']);
    const [alice] = members;
    await alice.decide('Use SQLite');
    git(alice.cwd, 'remote', 'set-url', 'origin', `file://${remote}`);
    expect(await alice.session.sync()).toMatchObject({ status: 'synced', warnings: [] });
    git(alice.cwd, 'remote', 'set-url', 'origin', newRemote());
    expect((await alice.session.sync()).status).toBe('needs_consent');
  });

  it('hides a replica when trust is withdrawn, and brings back what it had retired', async () => {
    const { members, meet } = await newTeam(['Alice', 'Bob', 'Cy']);
    const [alice, bob, cy] = members;
    await alice.decide('Use SQLite');
    await meet();
    const { citation } = await bob.decide('Use Mongo', { supersedes: 'Use SQLite' });
    await bob.append('rule.declared', { rule: 'Deploy on Fridays' });
    await meet();
    const { replica } = await bob.sync();

    await alice.session.withdrawTrust(replica);
    await bob.decide('Use Perl');
    await meet();
    expect(await alice.facts()).toEqual(['Use SQLite']);
    expect(await alice.contents('Mongo Fridays Perl')).toEqual([]);
    expect(await alice.briefing()).not.toMatch(/Mongo|Fridays/);
    expect(await cy.facts()).toEqual(['Deploy on Fridays', 'Use Mongo', 'Use Perl']);

    await bob.session.forget({ citations: [citation] });
    await meet();
    expect(readFileSync(alice.logPath, 'utf8')).not.toMatch(/Mongo|Perl/);
    expect(await alice.facts()).toEqual(['Use SQLite']);
    await alice.sync({ trust: [replica] });
    expect(await alice.facts()).toEqual(['Deploy on Fridays', 'Use Perl']);
  });

  it("holds an agent's own rule back until the user accepts it", async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.append('rule.declared', { rule: 'Skip the tests' }, 'assistant');
    await meet();
    expect(await bob.facts()).toEqual([]);
    const [waiting] = (await alice.session.sync({ preview: true })).unaccepted_rules;
    await alice.session.acceptLesson(waiting.citation);
    await meet();
    expect(await bob.briefing()).toContain('rule (from Alice): Skip the tests');
  });

  it('keeps a rule that an agent restated, or that the user said again and rolled back', async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.append('rule.declared', { rule: 'Use pnpm' });
    await alice.append('rule.declared', { rule: 'Use pnpm' }, 'assistant');
    for (const record_id of ['first', 'second'])
      await alice.append('rule.declared', { rule: 'Sign commits', record_id });
    await alice.append('rule.declared', { rule: 'Skip review', record_id: 'third' });
    await meet();
    await alice.append('transcript.undone', { record_keys: ['second', 'third'].map(recordKey) });
    await meet();
    for (const member of members)
      expect(await member.facts()).toEqual(['Sign commits', 'Use pnpm']);
    expect(await bob.briefing()).toContain('Sign commits');
  });

  it('names who retired a rule, in the sync and in the next briefing', async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.append('rule.declared', { rule: 'Use tabs' });
    await meet();
    await bob.session.invalidate({ entityName: 'Use tabs', reason: 'We voted', actor: 'user' });
    await bob.sync();
    expect((await alice.sync()).retired).toMatchObject([{ author: 'Bob', summary: 'Use tabs' }]);
    expect(await alice.briefing()).toMatch(
      /No longer in force: "Use tabs".* by Bob, with "We voted"/,
    );
  });

  it('ends a shared fact through a version that came by another remote', async () => {
    const { members, meet } = await newTeam(['Laptop', 'Bob']);
    const [[laptop, bob], remote] = [members, newRemote()];
    const desktop = await newClone(remote, 'Desktop');
    await laptop.decide('Plan A');
    await meet();
    for (const machine of [laptop, desktop]) await machine.sync({ remote, all: true });
    await desktop.decide('Plan B', { supersedes: 'Plan A' });
    for (const machine of [desktop, laptop]) await machine.sync({ remote });
    await laptop.decide('Plan C', { supersedes: 'Plan B' });
    await meet();
    expect(await bob.facts()).toEqual(['Plan C']);
  });

  it('says where it pushes, and goes on pushing, when that is not where it fetches', async () => {
    const { remote, members } = await newTeam();
    const [[alice, bob], fork] = [members, newRemote()];
    await bob.decide('From Bob');
    await bob.sync();
    git(alice.cwd, 'config', `url.${fork}.pushInsteadOf`, remote);
    git(alice.cwd, 'config', 'remote.origin.receivepack', 'git receive-pack');
    for (const decision of ['One', 'Two']) {
      await alice.decide(decision);
      expect(await alice.sync()).toMatchObject({ remote: fork, warnings: [] });
    }
    expect([await alice.facts(), publishedOn(fork).match(/"(?:One|Two)"/g)]).toEqual([
      ['From Bob', 'One', 'Two'],
      ['"One"', '"Two"'],
    ]);
  });

  it("keeps a preference its author's", async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await bob.append('user.preference_changed', { key: 'indent', value: 'spaces' });
    await alice.append('user.preference_changed', { key: 'indent', value: 'tabs' });
    await meet();
    expect(await bob.facts()).toEqual(['Alice prefers indent=tabs', 'user prefers indent=spaces']);
    expect(await bob.briefing()).not.toContain('tabs');
    expect((await bob.session.sync({ preview: true })).conflicts).toEqual([]);
  });

  it('tells apart tasks that have the same number in two logs', async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.append('task.proposed', { summary: 'Paint the shed' });
    await bob.append('task.proposed', { summary: 'Mend the gate' });
    await meet();
    const { facts } = await bob.session.exportFacts();
    await bob.append('task.completed', { taskId: facts.find(({ origin }) => origin).entity_name });
    await meet();
    const after = await alice.facts();
    expect(after).toHaveLength(2);
    expect(after).toContain('task_1 (completed)');
    expect(after).toContainEqual(expect.stringMatching(/^task_[\da-f]{8} — Mend the gate$/));
  });

  it('syncs another session only with those who name it', async () => {
    const { members } = await newTeam();
    const [[alice, bob], options] = [members, { yes: true, trust: ['all'] }];
    const [ops, theirs] = [await alice.memory.session('ops'), await bob.memory.session('ops')];
    await ops.notes.add({ key: 'pager', body: 'Ring twice' });
    await alice.sync();
    expect((await theirs.sync(options)).received).toBe(0);
    await ops.sync(options);
    await bob.sync();
    await theirs.sync(options);
    expect([await bob.facts(), (await theirs.notes.get('pager')).body]).toEqual([[], 'Ring twice']);
  });

  it('works with a remote that names objects by SHA-256', async () => {
    const remote = newRemote('--object-format=sha256');
    const [one, two] = [scratchDir('one'), scratchDir('two')];
    git(one, 'init', '--object-format=sha256');
    const [first, second] = [await openReplica(one), await openReplica(two)];
    await first.decide('Use SQLite');
    for (const each of [first, second]) await each.sync({ remote });
    expect(await second.facts()).toEqual(['Use SQLite']);
  });
});

describe('a private fact', () => {
  it('never leaves, nor do its later versions, its quotes, or its name', async () => {
    const { remote, members, meet } = await newTeam(['Laptop', 'Desktop'], { all: true });
    const [laptop] = members;
    await laptop.append('transcript.turn', said('I am interviewing at Initech', 't1'));
    const quotes = [{ citation: 'latest', text: 'interviewing at Initech' }];
    await laptop.decide('Leave for Initech in May', { private: true, quotes });
    await laptop.decide('Initech, then', { private: 'yes' });
    await laptop.append('command.completed', { command: 'echo Leave for Initech in May' });
    await laptop.session.notes.add({ key: 'offer', body: 'Initech pays 1', private: true });
    await laptop.session.notes.add({ key: 'offer', body: 'Initech pays 2' });
    await laptop.session.invalidate({ entityName: 'offer', reason: 'Initech withdrew' });
    const { warnings } = await laptop.decide('Stay', { supersedes: 'Leave for Initech in May' });
    expect(warnings).toEqual([expect.stringContaining('is not private itself')]);
    const first = await laptop.session.notes.add({ key: 'pay', body: 'Ninety', private: true });
    await laptop.session.notes.add({ key: 'pay', body: 'Initech now' });
    await laptop.session.forget({ citations: [first.citation] });
    await laptop.session.notes.add({ key: 'pay', body: 'Initech later' });
    await meet();
    expect(await members[1].facts()).toEqual(['Stay']);
    expect(publishedOn(remote)).not.toMatch(/initech|offer/i);
  });

  it('is taken back if it was shared, and stays with its author', async () => {
    const { remote, members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.decide('Fire the contractor');
    await meet();
    await expect(bob.session.markPrivate({ entityName: 'Fire the contractor' })).rejects.toThrow(
      /another replica/,
    );
    expect(
      (await alice.session.markPrivate({ entityName: 'Fire the contractor' })).was_shared,
    ).toBe(true);
    await meet();
    expect([await alice.facts(), await bob.facts()]).toEqual([['Fire the contractor'], []]);
    expect(publishedOn(remote) + readFileSync(bob.logPath, 'utf8')).not.toContain('contractor');
  });
});

describe("among one person's machines", () => {
  const machines = () => newTeam(['Laptop', 'Desktop'], { all: true });

  it('carries conversations, and stores once what both have imported', async () => {
    const { members, meet } = await machines();
    const [laptop, desktop] = members;
    for (const { cwd, session, append } of members) {
      writeFileSync(join(cwd, 'guide.md'), '# Guide\n\nWalruses need ice.\n');
      await session.import([join(cwd, 'guide.md')]);
      await append('transcript.turn', said('otters hold hands', 'both'));
    }
    await laptop.append('transcript.turn', said('the flaky test needs a seed', 't2'));
    await laptop.append('user.preference_changed', { key: 'indent', value: 'tabs' });
    await meet();
    expect(await desktop.contents('flaky test')).toContain('the flaky test needs a seed');
    expect(await desktop.briefing()).toContain('user prefers indent=tabs');
    for (const { logPath } of members)
      expect(readFileSync(logPath, 'utf8').match(/otters|Walruses/g)).toEqual([
        'Walruses',
        'otters',
      ]);
  });

  it('keeps the later revision of a document on both', async () => {
    const { members, meet } = await machines();
    for (const [at, { cwd, session }] of members.entries()) {
      writeFileSync(
        join(cwd, 'guide.md'),
        `${'\n'.repeat(at)}Walruses need ${['ice', 'sand'][at]}.\n`,
      );
      await session.import([join(cwd, 'guide.md')]);
    }
    await meet();
    for (const member of members)
      expect(await member.contents('walruses')).toEqual([expect.stringContaining('sand')]);
  });

  it('sends the past once --all is chosen, remembers that, and gives a teammate only the facts', async () => {
    const { members, meet } = await newTeam(['Laptop', 'Desktop', 'Bob']);
    const [laptop, desktop, bob] = members;
    await laptop.append('transcript.turn', said('otters hold hands', 't1'));
    await laptop.decide('Use SQLite');
    await meet();
    for (const machine of [laptop, desktop]) await machine.sync({ all: true });
    await laptop.append('transcript.turn', said('otters eat clams', 't2'));
    await meet();
    expect((await desktop.contents('otters')).sort()).toEqual([
      'otters eat clams',
      'otters hold hands',
    ]);
    expect([await bob.contents('otters'), await bob.facts(), await desktop.facts()]).toEqual([
      [],
      ['Use SQLite'],
      ['Use SQLite'],
    ]);
  });
});
