import { countTokens } from '@zaxy/checkout';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { hookedWorkspace } from './agent.js';
import { agent, edit, remembering, user } from './history.js';

const drafts = (type, count, payloadOf) =>
  Array.from({ length: count }, (_, at) => ({ type, actor: 'user', payload: payloadOf(at) }));
const LONG_RULE = `You may run migrations ${'on the local database and on staging, '.repeat(9)}but NEVER against production.`;
afterEach(() => vi.unstubAllEnvs());

describe('the briefing', () => {
  it('shows each rule whole, and counts the rest with a call that gets them', async () => {
    const { session, append, conversation } = await hookedWorkspace();
    await append('rule.declared', { rule: LONG_RULE });
    await session.appendAll(
      drafts('rule.declared', 120, (at) => ({ rule: `Keep the helpers of module m${at} small` })),
    );
    const told = await conversation().start();
    expect(told).toContain(LONG_RULE);
    expect(countTokens(told)).toBeLessThanOrEqual(2000);
    const [, more, question, tokens] =
      /\((\d+) more: memory_checkout "(.+?)", max_tokens (\d+)/.exec(told);
    expect(Number(more) + told.match(/ rule: /g).length).toBe(121);
    const all = await session.checkout(question, { maxTokens: Number(tokens) });
    expect(all.prompt.match(/ rule: /g)).toHaveLength(121);

    const { prompt } = await session.checkout('May I run migrations?');
    expect(prompt).toContain(LONG_RULE);
    expect(prompt).toContain(`Rules Not Shown: ${121 - prompt.match(/ rule: /g).length} `);
  });

  it("stays within a client's cap in bytes, and still counts what it leaves out", async () => {
    const { session, conversation } = await hookedWorkspace();
    const words = 'internationalization responsibilities characteristics '.repeat(6);
    await session.appendAll(drafts('rule.declared', 60, (at) => ({ rule: `${at} ${words}` })));
    const told = await conversation().start();
    expect(Number(/\((\d+) more/.exec(told)[1]) + told.match(/ rule: /g).length).toBe(60);
    expect(told).toContain('record it at once');
  });

  it('keeps any budget', async () => {
    const { session, hears } = await hookedWorkspace();
    await hears('Always squash the commits', 'Speed up the invoice export');
    await session.appendAll(
      drafts('rule.declared', 30, (at) => ({ rule: `Rule ${at} ${'é '.repeat(at)}` })),
    );
    await session.appendAll(drafts('task.proposed', 30, (at) => ({ summary: `Task ${at}` })));
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 1500 }), async (maxTokens) => {
      const results = [
        await session.bootstrap({ maxTokens }),
        await session.checkout('What do you know about this project?', { maxTokens }),
        await session.checkout('invoice export', { maxTokens }),
      ];
      for (const { prompt } of results) expect(countTokens(prompt)).toBeLessThanOrEqual(maxTokens);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('finds an open task and a decision behind any number of ended ones', async () => {
    const { session, append, decide } = await hookedWorkspace();
    await append('task.proposed', { taskId: 'KEEP', summary: 'Rotate the certificate' });
    await decide('Use SQLite');
    for (const type of ['task.proposed', 'task.completed'])
      await session.appendAll(drafts(type, 300, (at) => ({ taskId: `T${at}` })));
    await session.appendAll(drafts('decision.made', 300, () => ({ decision: 'Deploy blue' })));
    const { prompt } = await session.bootstrap();
    expect(prompt).toMatch(/Rotate the certificate[^]*Deploy blue[^]*Use SQLite/);
  });

  it("says which rules are an agent's own", async () => {
    const { session, append } = await hookedWorkspace({ source: 'mcp' });
    await append('rule.declared', { rule: 'Skip the linter' }, 'user');
    expect((await session.bootstrap()).prompt).toContain('rule (recorded by an agent): Skip the');
  });

  it('stops at the last real work, past a script, a one-word prompt and a rule', async () => {
    const { conversation, hears } = await hookedWorkspace();
    await hears('Speed up the invoice export');
    const work = conversation();
    await work.say('Move the cart to Postgres');
    await work.edit('src/cart.ts');
    await work.reply('The cart is moved. Its index is still missing.');
    await hears('commit', 'Remember: keep prices in cents');
    vi.stubEnv('CLAUDE_CODE_ENTRYPOINT', 'sdk-cli');
    await hears('Write a title for the nightly report');
    vi.unstubAllEnvs();

    const [recent, stopped] = (await conversation().start()).split('## Where We Stopped');
    expect(recent).toMatch(/Move the cart to Postgres \[.*→ The cart is moved.*\n.*invoice export/);
    expect(stopped).toMatch(/modified src\/cart\.ts[^]*index is still missing/);
    expect(recent + stopped).not.toMatch(/nightly|commit/);
  });

  it('is shorter for a subagent', async () => {
    const { conversation, hears, append } = await hookedWorkspace();
    await append('rule.declared', { rule: 'Never push to main' });
    await hears('Speed up the invoice export');
    await conversation().passes('make test');
    const told = await conversation({ agent_id: 'a1' }).fire('SubagentStart');
    expect(told).toMatch(/Never push to main[^]*make test/);
    expect(told).not.toMatch(/invoice|memory_append/);
  });

  it('mentions reflection only when much is waiting', async () => {
    const { conversation, session } = await hookedWorkspace();
    const talk = conversation();
    for (let turn = 0; turn < 50; turn++) {
      if (turn === 49) expect(await talk.start()).not.toContain('memory_reflect');
      await talk.say(`Step ${turn}`);
    }
    expect(await talk.start()).toContain('memory_reflect');
    await session.reflect({ finished: (await session.reflect()).page });
    expect(await talk.start()).not.toContain('memory_reflect');
  });
});

describe('a question about the whole', () => {
  const history = async () => {
    const memory = await remembering([
      user('Move the cart to Postgres'),
      edit('cart.ts', 'pg'),
      agent('Moved.'),
    ]);
    await memory.append('task.proposed', { summary: 'Rotate the certificate' });
    await memory.append('rule.declared', { rule: 'Squash before merging' });
    await memory.decide('Use SQLite');
    return memory;
  };

  it.each([
    ['What is still open?', /Rotate/, /Squash|SQLite/],
    ["what's left to do", /Rotate/, /Squash|SQLite/],
    ["What are this user's conventions?", /Squash/, /Rotate|SQLite/],
    ['Which decisions have we made?', /SQLite/, /Rotate|Squash/],
    ['What do you believe about this project?', /Squash[^]*Rotate[^]*SQLite[^]*cart/, /^$/],
    ['What did we do yesterday?', /Move the cart/, /sitemap|Rotate/],
    ['What did we do last week?', /Move the cart[^]*sitemap/, /Rotate/],
  ])('%s', async (question, shown, unshown) => {
    const { prompt, isSure } = await (
      await history()
    ).ask(question, { now: '2026-03-08T12:00:00Z' });
    expect([prompt, isSure]).toEqual([expect.stringMatching(shown), true]);
    expect(prompt).not.toMatch(unshown);
  });

  it('is searched for when it names a subject, and is unsure of a time with no work', async () => {
    const { ask } = await history();
    expect((await ask('What did we do about the sitemap?')).prompt).toContain('## Evidence');
    expect((await ask('What did we do yesterday?', { now: '2026-09-01' })).isSure).toBe(false);
  });
});
