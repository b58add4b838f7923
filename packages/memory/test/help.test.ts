import { countTokens } from '@zaxy/checkout';
import { describe, expect, it } from 'vitest';
import { hookedWorkspace } from './agent.js';

describe('at a prompt', () => {
  async function history() {
    const workspace = await hookedWorkspace();
    await workspace.hears(
      'Tidy the logo',
      'Speed up the invoice export',
      'Run the tests and ship it',
    );
    const talk = workspace.conversation();
    await talk.say('Users hit a timeout at login after a minute');
    await talk.edit('src/auth/session.ts', 'const TTL = 3600');
    await talk.reply('The login timeout came from a session lifetime given in seconds.');
    return workspace;
  }

  it.each([
    'fix the login timeout',
    'Split src/auth/session.ts in two',
    'TimeoutError: login exceeded the session lifetime\n    at login (/app/src/auth/session.ts:10:3)',
    `Implement the following plan:\n\n# Longer sessions\n\n${'Weigh each option with care. '.repeat(90)}Edit auth/session.ts.`,
  ])('brings the earlier exchange, once, for task %#', async (prompt) => {
    const talk = (await history()).conversation();
    const told = await talk.say(prompt);
    expect(told).toContain('given in seconds');
    expect(told).toContain('src/auth/session.ts');
    expect(told).not.toMatch(/logo\b|invoice/);
    expect(await talk.say(prompt)).not.toContain('given in seconds');
  });

  it.each([
    'yes, ship it',
    'run the tests',
    'ok, the login timeout too',
    'Translate the menu to Dutch',
  ])('is silent on %j', async (prompt) => {
    const talk = (await history()).conversation();
    await talk.say('Add a dark theme');
    expect(await talk.say(prompt)).toBe('');
  });

  it('says that the user took the earlier work back', async () => {
    const { conversation } = await hookedWorkspace();
    const talk = conversation();
    await talk.say('Cache the price list in memory');
    await talk.reply('The price list is now cached.');
    await talk.say('revert that, prices went stale');
    expect(await conversation().say('Add a cache for the price list')).toMatch(
      /\(reverted later\)[^]*went stale/,
    );
  });

  it('brings a decision that a long task touches', async () => {
    const { conversation, decide } = await hookedWorkspace();
    await decide('Store money as integer cents');
    const task = `${'Build the refund flow with care for every case. '.repeat(9)}Money is in cents.`;
    expect(await conversation().say(task)).toContain('Store money as integer cents');
  });

  it('marks as shown only what fitted', async () => {
    const { conversation, append } = await hookedWorkspace();
    for (const name of 'abcdef')
      await append('note.added', {
        key: name,
        content: `Gateway retries ${name}: ${`${name}x9 `.repeat(110)}`,
      });
    const talk = conversation();
    const keys = async () => (await talk.say('What about gateway retries?')).match(/note: \w/g);
    const [first, second] = [await keys(), await keys()];
    expect(first.length).toBeLessThan(6);
    expect(second.filter((key) => first.includes(key))).toEqual([]);
  });
});

describe('after a tool call', () => {
  const error = (folder, line) =>
    `${folder}/src/db.ts:${line}:7: error: Cannot find module 'prisma-client' (took ${line}ms)`;

  async function mended() {
    const workspace = await hookedWorkspace();
    for (const talk of [workspace.conversation(), workspace.conversation()]) {
      await talk.fails('npm test', error('/home/a/shop', 12));
      await talk.passes('npx prisma generate');
      await talk.passes('npm test');
    }
    return workspace;
  }

  it('says once how often an error was met, and what mended it', async () => {
    const { conversation } = await mended();
    const talk = conversation();
    const told = await talk.fails('npm run build', error('/srv/other', 840));
    expect(told).toMatch(/2 earlier conversations[^]*Mended by `npx prisma generate`\. \[e\d+#/);
    expect(countTokens(told)).toBeLessThan(250);
    expect(await talk.fails('npm test', error('/srv/other', 9))).toBe('');
    await talk.start('compact');
    expect(await talk.fails('npm test', error('/srv/other', 9))).toContain('prisma generate');
  });

  it('says the same when the user pastes the error', async () => {
    const log = `CI is red again:\n${'Installing one more of the many packages\n'.repeat(20)}${error('/ci', 3)}`;
    expect(await (await mended()).conversation().say(log)).toContain('`npx prisma generate`');
  });

  it('helps Codex, whose hook is told no exit status', async () => {
    const talk = (await mended()).conversation({}, 'codex');
    const fields = { tool_response: error('/x', 1) };
    expect(await talk.tool('PostToolUse', 'Bash', { command: 'npm test' }, fields)).toContain(
      'prisma generate',
    );
  });

  it('opens no index while it has nothing to say', async () => {
    const { conversation, opened, append } = await mended();
    await append('rule.declared', { rule: 'Never edit schema.sql by hand' });
    const talk = conversation();
    await talk.read('first.ts');
    opened.count = 0;
    for (let step = 0; step < 90; step++) {
      expect(await talk.read(`src/${step}.ts`)).toBe('');
      if (step % 30 === 0) expect(await talk.fails('npm test', 'error: a new complaint')).toBe('');
    }
    expect(opened.count).toBe(0);
    expect(await conversation().fails('make', 'error: a new complaint')).toContain(
      'No fix is on record',
    );
  });

  it('gives the current rules and decisions on a file, each once', async () => {
    const { conversation, append, decide } = await hookedWorkspace();
    const talk = conversation();
    await talk.read('README.md');
    await append('rule.declared', { rule: 'Never edit anything in src/generated/ by hand.' });
    await decide('Poll the queue', { files: ['src/queue.ts'] });
    await decide('Push to the queue', { files: ['src/queue.ts'], supersedes: 'Poll the queue' });

    const both = await Promise.all([
      talk.read('src/generated/a.ts'),
      talk.read('src/generated/b.ts'),
    ]);
    expect(both.filter(Boolean)).toEqual([expect.stringContaining('Never edit anything')]);
    const told = await talk.passes('sed -n 1,80p src/queue.ts');
    expect([told.includes('Push to the queue'), told.includes('Poll')]).toEqual([true, false]);
    expect(await talk.edit('src/queue.ts')).toBe('');
    expect(await talk.read('lib/queue.ts')).toBe('');
    const subagent = conversation({ session_id: talk.id, agent_id: 'a1' });
    expect(await subagent.read('src/queue.ts')).toContain('Push to the queue');
  });

  it.each([
    ['a command', (talk) => talk.passes('git restore src/pool.ts')],
    ['both', (talk) => talk.say('Revert it').then(() => talk.passes('git checkout -- src'))],
    [
      'a prompt',
      (talk) => talk.say('revert that').then(() => talk.edit('src/pool.ts', 'size = 5')),
    ],
  ])('tells of an attempt on the file that %s took back', async (_, revert) => {
    const { conversation } = await hookedWorkspace();
    const talk = conversation();
    await talk.say('Enlarge the pool');
    await talk.edit('src/pool.ts', 'size = 500');
    await talk.reply('Enlarged.');
    await talk.passes('git restore dist');
    expect(await conversation().read('src/pool.ts')).toBe('');
    await revert(talk);
    const told = await conversation().read('src/pool.ts');
    expect(told.match(/reverted later.*size = 500/g)).toHaveLength(1);
  });
});
