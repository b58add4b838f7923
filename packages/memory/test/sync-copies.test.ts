import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { syncFolderOf } from '@zaxy/sync';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { git, newClone, newRemote, newTeam, openReplica, publishedOn, tamper } from './replicas.js';

describe('one id has one writer', () => {
  const copyOf = (folder) => {
    const copy = scratchDir('copy');
    cpSync(folder, copy, { recursive: true });
    return copy;
  };

  it('when the folder is copied, and the copy can erase what both had', async () => {
    const { remote, members, meet } = await newTeam();
    const [alice, bob] = members;
    const { citation } = await alice.decide('Shared before');
    const { replica } = await alice.sync();
    await alice.decide('Unsent before');
    const copy = await openReplica(copyOf(alice.cwd));
    await copy.decide('From the copy');
    await alice.decide('From the original');
    await meet();
    const copied = await copy.sync();
    expect(copied.replica).not.toBe(replica);
    expect(copied.warnings).toEqual([
      expect.stringContaining(`copy or a restored backup of the replica ${replica}`),
    ]);
    expect((await alice.sync()).replica).toBe(replica);
    await meet();
    for (const { logPath } of [alice, bob, copy])
      expect(
        readFileSync(logPath, 'utf8')
          .match(/\w+ before|From the \w+/g)
          .sort(),
      ).toEqual(['From the copy', 'From the original', 'Shared before', 'Unsent before']);

    await copy.session.forget({ citations: [citation] });
    await copy.sync();
    await meet();
    for (const member of members) expect(await member.facts()).not.toContain('Shared before');
    expect(publishedOn(remote)).not.toContain('Shared before');
  });

  it('when a copy in another home erases before it has published, whoever is trusted first', async () => {
    const { remote, members, meet } = await newTeam();
    const [alice, bob] = members;
    const { citation } = await alice.decide('Hire Zebulon');
    await meet();
    const { replica: original } = await alice.sync();
    const copy = await openReplica(copyOf(alice.cwd));
    rmSync(join(syncFolderOf(copy.memory.settings, copy.session.id), 'slot.json'));
    await copy.session.forget({ citations: [citation] });
    const { replica } = await copy.sync({ trust: [] });
    const late = await newClone(remote, 'Cy');
    for (const id of [replica, original]) await late.sync({ trust: [id] });
    await bob.sync();
    expect([await bob.facts(), await late.facts()]).toEqual([[], []]);
    expect((await alice.sync()).erasure_requests).toMatchObject([{ summary: 'Hire Zebulon' }]);
  });

  it('and keeps its id when someone puts its files in another commit', async () => {
    const { remote, members } = await newTeam(['Alice']);
    const { replica } = await members[0].sync();
    tamper(remote, replica, () => undefined);
    expect((await members[0].sync()).replica).toBe(replica);
  });

  it('and keeps its id when the folder becomes a repository', async () => {
    const [alice, remote] = [await openReplica(scratchDir('plain')), newRemote()];
    const { replica } = await alice.sync({ remote });
    git(alice.cwd, 'init');
    expect((await (await openReplica(alice.cwd)).session.sync({ remote })).replica).toBe(replica);
  });

  it('and keeps its id when the folder is moved', async () => {
    const [alice] = (await newTeam(['Alice'])).members;
    await alice.decide('Use Go');
    const { replica } = await alice.sync();
    renameSync(alice.cwd, `${alice.cwd}-moved`);
    expect(await (await openReplica(`${alice.cwd}-moved`)).sync()).toMatchObject({
      replica,
      warnings: [],
    });
  });

  it.each(['.', '.eventloom'])(
    'when %s is restored from a backup, which gets back what it lost',
    async (part) => {
      const { members, meet } = await newTeam();
      const [alice, bob] = members;
      await alice.decide('Before the backup');
      const { replica } = await alice.sync();
      await alice.decide('Unsent at the backup');
      const backup = copyOf(join(alice.cwd, part));
      await alice.decide('After the backup');
      await bob.decide('From Bob');
      await meet();
      await alice.memory.close();
      rmSync(join(alice.cwd, part), { recursive: true });
      cpSync(backup, join(alice.cwd, part), { recursive: true });

      const restored = await openReplica(alice.cwd);
      await restored.decide('After the restore');
      expect((await restored.sync()).replica === replica).toBe(part !== '.');
      expect((await bob.sync()).replicas.filter(({ refused }) => refused)).toEqual([]);
      for (const { logPath } of [restored, bob])
        expect(
          readFileSync(logPath, 'utf8')
            .match(/\w+ (?:at )?the \w+|From Bob/g)
            .sort(),
        ).toEqual([
          'After the backup',
          'After the restore',
          'Before the backup',
          'From Bob',
          'Unsent at the backup',
        ]);
      await restored.session.forget({ matching: 'After the backup' });
      for (const member of [restored, bob]) await member.sync();
      expect(await bob.facts()).not.toContain('After the backup');
    },
  );
});
