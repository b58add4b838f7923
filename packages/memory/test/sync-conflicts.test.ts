import { describe, expect, it } from 'vitest';
import { newTeam } from './replicas.js';

describe('a conflict', () => {
  async function disagreeing() {
    const team = await newTeam(['Alice', 'Bob', 'Cy']);
    const [alice, bob] = team.members;
    await alice.decide('Use Redis for the cache');
    await team.meet();
    await alice.decide('Keep sessions in SQLite', { supersedes: 'Use Redis for the cache' });
    await bob.decide('Move to Memcached', { supersedes: 'Use Redis for the cache' });
    await bob.decide('Move to Valkey', { supersedes: 'Move to Memcached' });
    await team.meet();
    return team;
  }
  const conflictsOf = async ({ session }) => (await session.sync({ preview: true })).conflicts;

  it('is shown everywhere with both authors, whichever side is asked for', async () => {
    for (const member of (await disagreeing()).members) {
      const [{ versions }, ...others] = await conflictsOf(member);
      expect([versions.map(({ author, summary }) => `${author}: ${summary}`), others]).toEqual([
        ['Alice: Keep sessions in SQLite', 'Bob: Move to Valkey'],
        [],
      ]);
      const prompts = [await member.briefing()];
      for (const question of ['Valkey?', 'Redis cache?'])
        prompts.push((await member.session.checkout(question)).prompt);
      for (const prompt of prompts) {
        expect(prompt).toMatch(/\(from Alice, in conflict with Bob's\): Keep sessions in SQLite/);
        expect(prompt).toMatch(/\(from Bob, in conflict with Alice's\): Move to Valkey/);
      }
      expect(await member.contents('Valkey')).toContain('Keep sessions in SQLite');
      const blamed = (await member.session.blame('Move to Valkey')).versions;
      expect(blamed.map(({ conflicts_with: rivals = [] }) => rivals.length)).toEqual([0, 1, 0, 1]);
    }
  });

  it('ends when someone supersedes both', async () => {
    const { members, meet } = await disagreeing();
    const [{ versions }] = await conflictsOf(members[2]);
    const supersedes = versions.map(({ citation }) => citation);
    await members[2].decide('Use no cache', { supersedes });
    await members[2].decide('Measure first', { supersedes });
    await meet();
    for (const member of members)
      expect([await member.facts(), await conflictsOf(member)]).toEqual([
        ['Measure first', 'Use no cache'],
        [],
      ]);
  });

  it('is found in a note that two wrote at once, and ends when one is written again', async () => {
    const { members, meet } = await newTeam();
    const [alice, bob] = members;
    await alice.session.notes.add({ key: 'port', body: '8080' });
    await bob.session.notes.add({ key: 'port', body: '9090' });
    await meet();
    for (const { session } of members)
      expect(await session.notes.get('port')).toMatchObject({
        body: '9090',
        conflicts_with: [{ body: '8080' }],
      });
    await alice.session.notes.add({ key: 'port', body: '9090' });
    await meet();
    expect([await bob.facts(), await conflictsOf(bob)]).toEqual([['port — 9090'], []]);
  });

  it('is none when both say the same, which is shown once and ends as one', async () => {
    const { members, meet } = await newTeam();
    for (const member of members) await member.append('rule.declared', { rule: 'Use pnpm' });
    await meet();
    expect((await members[0].briefing()).match(/Use pnpm/g)).toHaveLength(1);
    expect(await members[0].contents('pnpm')).toEqual(['Use pnpm']);
    expect(await conflictsOf(members[0])).toEqual([]);
    await members[0].session.invalidate({ entityName: 'Use pnpm' });
    await meet();
    for (const member of members) expect(await member.facts()).toEqual([]);
  });
});
