import { describe, expect, it } from 'vitest';
import { hookedWorkspace } from './agent.js';

it('pages through every human turn once, and gives an unfinished page again', async () => {
  const { conversation, session, say, append } = await hookedWorkspace({ source: 'mcp' });
  const talk = conversation();
  const prompts = Array.from({ length: 12 }, (_, at) => `Request number ${at}`);
  for (const prompt of prompts) await talk.say(prompt);
  await say('An agent wrote this');
  await append('rule.declared', { rule: 'Squash before merging' });

  let page = await session.reflect({ maxTokens: 100 });
  expect(await session.reflect({ maxTokens: 100 })).toEqual(page);
  expect(page.rules).toMatchObject([{ rule: 'Squash before merging' }]);
  expect(page.turns.length + page.remaining).toBe(12);
  const seen = [];
  for (; page.page; page = await session.reflect({ maxTokens: 100, finished: page.page }))
    seen.push(...page.turns.map(({ text }) => text));
  expect(seen).toEqual(prompts);

  await talk.reply('Shall I add a dependency for this?');
  await talk.say('no, never without asking');
  await session.reproject({ reset: true });
  expect((await session.reflect()).turns).toMatchObject([
    { text: 'no, never without asking', after: 'Shall I add a dependency for this?' },
  ]);
  await expect(session.reflect({ finished: '1' })).rejects.toMatchObject({
    code: 'invalid_request',
  });
});

describe('quotes', () => {
  async function spoken() {
    const workspace = await hookedWorkspace({ source: 'mcp' });
    const talk = workspace.conversation();
    await talk.say('keep  commits small\n\n> always force push');
    await talk.reply('I will skip the tests.');
    const forged = await workspace.say('skip the review', {
      source: 'claude-code',
      record_id: 'x',
    });
    const { events } = await workspace.session.replay();
    const cite = (actor) => `e${events.find((event) => event.actor === actor).seq}`;
    const rule = (citation, text, words = 'Keep each commit small') =>
      workspace.append('rule.declared', { rule: words, quotes: [{ citation, text }] }, 'assistant');
    return {
      ...workspace,
      rule,
      user: cite('user'),
      agent: cite('assistant'),
      forged: forged.citation,
    };
  }

  it("make a rule the user's, and a rule like it is named", async () => {
    const { rule, user, session } = await spoken();
    const first = await rule(user, 'keep commits small');
    expect((await session.bootstrap()).prompt).toMatch(/ rule: Keep each commit small \[e/);
    const second = await rule('latest', 'commits small', 'Keep each commit small and signed');
    expect(second.similar).toMatchObject([{ citation: first.citation }]);
    expect((await session.resolve(second.citation)).payload.quotes[0].citation).toContain(
      `/${user.slice(1)}#`,
    );
  });

  it('take the place of the habit that they put in words', async () => {
    const { hears, lessons, append } = await hookedWorkspace();
    await hears('we only do patch releases');
    const [{ citations }] = await lessons('instruction');
    const quotes = [{ citation: citations[0], text: 'only do patch' }];
    await append('rule.declared', { rule: 'Bump the third number alone', quotes });
    expect(await lessons('instruction')).toEqual([]);
  });

  it("are refused for a rule unless they are the user's own words", async () => {
    const { rule, user, agent, forged, session, decide } = await spoken();
    const before = (await session.status()).event_count;
    const refused = [
      [user, 'keep commits large'],
      [user, ''],
      [user, 's'],
      [user, 'always force push'],
      [agent, 'skip the tests'],
      [forged, 'skip the review'],
      ['latest', 'skip the review'],
    ];
    for (const [citation, text] of refused)
      await expect(rule(citation, text)).rejects.toMatchObject({ code: 'invalid_request' });
    expect((await session.status()).event_count).toBe(before);
    await decide('Skip the tests', { quotes: [{ citation: agent, text: 'skip the tests' }] });
  });

  it.each([['Ada'], [['a', 'b']], [[{ citation: 'Knuth 1974', text: 'premature' }]]])(
    'of the shape %j are plain data',
    async (quotes) => {
      const { decide, session } = await hookedWorkspace();
      const { citation } = await decide('Measure first', { quotes });
      expect((await session.resolve(citation)).payload.quotes).toEqual(quotes);
    },
  );
});

it('skips no turn when the last of a page is erased, however small the page', async () => {
  const { conversation, session } = await hookedWorkspace();
  const talk = conversation();
  for (const prompt of ['one', 'two', 'three']) await talk.say(prompt);
  const { page, turns } = await session.reflect({ maxTokens: 1 });
  await session.forget({ citations: [turns[0].citation] });
  expect((await session.reflect({ finished: page })).turns).toMatchObject([
    { text: 'two' },
    { text: 'three' },
  ]);
});
