import { describe, expect, it } from 'vitest';
import { agent, edit, read, remembering, run, user } from '../../test/history.js';

const filler = (count) =>
  Array.from(
    { length: count },
    (_, n) => `Step ${n} of the survey went as was planned for it.`,
  ).join(' ');

describe('a checkout of work', () => {
  it('gives the reason before the reads that hold the same words', async () => {
    const reads = Array.from({ length: 30 }, (_, n) =>
      read(`net/pool${n}.go`, `func keepAlive${n}() // connection reuse disabled`),
    );
    const reason = 'Connection reuse is disabled because the proxy closes idle sockets.';
    const { ask } = await remembering([user('Uploads keep dying'), ...reads, agent(reason)]);
    const { prompt } = await ask('Why is connection reuse disabled?', { maxTokens: 80 });
    expect(prompt).toContain(reason);
  });

  it('shows the paragraph that answers, without the rest or its markup', async () => {
    const reply = `${filler(40)}\n\n## Cause\n\nThe **webhook** secret in \`billing.env\` had expired, so each delivery was turned away at the door.\n\n${filler(40)}`;
    const { ask } = await remembering([user('Look into it'), run('make'), agent(reply)]);
    const { line } = await ask('What was wrong with the webhook secret?', { maxTokens: 150 });
    expect(line('webhook')).toMatch(
      /: …Cause: The webhook secret in billing.env had expired.*… \[e/,
    );
  });

  it('reads as an account: conversations together, each dated once, and no repeats', async () => {
    const told = 'The importer now streams rows, which keeps its memory flat.';
    const { ask } = await remembering(
      [user('Make the importer use less memory'), run('make'), agent(told)],
      [user('Is the importer memory fine?'), run('make'), agent(told)],
    );
    const { prompt } = await ask('importer memory');
    expect(
      prompt
        .replace(/ \[e.*/g, '')
        .split('\n')
        .slice(2, -1),
    ).toEqual([
      '- 2026-03-07 user: Make the importer use less memory',
      '- 2026-03-08 user: Is the importer memory fine?',
      `  - assistant: ${told}`,
    ]);
  });

  it.each([
    [
      agent('Set it up so:\n```sh\n# zebra=1\necho `pwd` a ** b\n---\n```'),
      '# zebra=1 echo `pwd` a ** b ---',
    ],
    [agent('See [the zebra guide](/docs/deploy.md).'), '(/docs/deploy.md)'],
    [user('Co-Authored-By: lines are for zebras'), 'Co-Authored-By: lines'],
    [run('sort zebra.log', '503\t/gateway'), '503 /gateway'],
    [agent(`zebra https://example.com/?${'key=value&'.repeat(60)}zebra`), 'key=value&'.repeat(60)],
  ])('leaves code and output as they are: %j', async (step, text) => {
    const { ask } = await remembering([run('make'), step]);
    expect((await ask('zebra')).prompt).toContain(text);
  });

  it('gives a command when asked how', async () => {
    const { session } = await remembering([
      user('Check it'),
      run('just smoke-test staging', 'ok'),
      agent('Done.'),
    ]);
    const { items } = await session.query('How do I smoke-test staging?');
    expect(items[0].content).toContain('$ just smoke-test staging');
  });
});

describe('following a hit forward', () => {
  const done = [
    user('Put the sessions in Redis'),
    edit('src/store.ts', 'connect()'),
    agent('Sessions are stored in Redis now.'),
  ];
  const question = 'Where are sessions stored?';

  it.each([
    [
      'the user objected',
      [user("No, that's wrong. We have no such server."), agent('Understood.')],
      'no such server',
    ],
    ['reverted', [user('Revert that please'), run('git stash'), agent('Done.')], 'Revert that'],
    [
      'reverted',
      [user('Is it big?'), agent('Ten lines.'), user('Undo it'), agent('Done.')],
      'Undo it',
    ],
    ['retracted', [user('Sure?'), agent('I was wrong, the flag is off.')], 'the flag is off'],
  ])('marks what was "%s" next, and shows that', async (mark, sequel, later) => {
    const { line } = await (await remembering([...done, ...sequel])).ask(question);
    expect(line('stored in Redis')).toContain(`(${mark} later)`);
    expect(line(later)).not.toContain(' later)');
  });

  it.each([
    ['may have changed', agent('I replaced Redis with SQLite.'), 'SQLite'],
    ['may have changed', agent('Redis is no longer used.'), 'no longer'],
    ['reverted', run('git revert 1a2b3c', '[main 4d5e6f] Revert "Redis sessions"'), 'git revert'],
  ])('marks what "%s" in a later conversation', async (mark, step, later) => {
    const { ask } = await remembering(done, [user('Simplify the set-up'), run('ls'), step]);
    const { line } = await ask(question);
    expect(line('stored in Redis')).toContain(`(${mark} later)`);
    expect(line(later)).toBeDefined();
    expect((await ask(question, { asOf: '2026-03-08' })).prompt).not.toMatch(/ later\)|SQLite/);
  });

  it.each([
    'No problem, now the docs',
    'Does this undo the lock?',
    'Perfect, don’t revert that',
    'Now implement undo and redo',
    'Undo the eslint bump',
    "No, that's all",
  ])('marks nothing after "%s"', async (prompt) => {
    const { ask } = await remembering([...done, user(prompt), agent('Fine.')]);
    expect((await ask(question)).line('stored in Redis')).not.toContain('later');
  });

  it('marks what a git command discarded, and what a later edit rewrote', async () => {
    const tidy = [user('Clean up'), run('git checkout -- src/store.ts'), agent('Clean.')];
    const discarded = await (await remembering([...done, ...tidy])).ask(question);
    expect(discarded.line('stored in Redis')).toContain('(reverted later)');
    const limit = (value, reply) => [
      user('Tune it'),
      edit('src/hook.ts', `retries: ${value}`),
      agent(reply),
    ];
    const { ask } = await remembering(
      limit(5, 'Webhooks retry five times.'),
      limit(0, 'One attempt only.'),
    );
    const { line } = await ask('How often do webhooks retry?');
    expect([line('five times'), line('One attempt')]).toEqual([
      expect.stringContaining('may have changed'),
      expect.any(String),
    ]);
  });

  it('keeps a statement that turns an earlier one round, and marks one whose value changed', async () => {
    const say = (text) => [user('Check'), run('ls'), agent(text)];
    const { ask } = await remembering(
      say('The cache uses Redis, not Valkey.'),
      say('The cache uses Valkey, not Redis.'),
      say('The request timeout is 30 seconds.'),
      say('The request timeout is 10 seconds.'),
    );
    expect((await ask('What does the cache use?')).prompt).toMatch(/uses Redis[^]*uses Valkey/);
    expect((await ask('What is the request timeout?')).prompt).toMatch(
      /changed later\): .* 30 [^]*assistant: .* 10 /,
    );
  });

  it('puts the hit before what overturned it, and takes no declined offer for an objection', async () => {
    const { session } = await remembering([...done, user('Revert that'), agent('Done.')]);
    const { items } = await session.query(question, { limit: 1 });
    expect(items).toMatchObject([{ content: done[2][1].content, caveat: 'reverted' }]);
    const { ask } = await remembering([
      agent('Logs are kept for 90 days. Add an alert?'),
      user('No.'),
    ]);
    expect((await ask('How long are logs kept?')).prompt).not.toContain('later');
  });

  it('lets the later of two like statements lead', async () => {
    const { session } = await remembering(
      [user('The admin port is 8080')],
      [user('The admin port is 9090 today')],
    );
    expect((await session.query('What is the admin port?')).items[0].content).toContain('9090');
    expect((await session.query('What was the admin port at first?')).items[0].content).toContain(
      '8080',
    );
  });

  it('marks talk that repeats a retired fact, and is not sure of it', async () => {
    const { ask, decide, session } = await remembering([
      agent('We use Redis for the session cache.'),
    ]);
    await decide('Use Redis for the session cache');
    const query = 'What do we use for the session cache?';
    expect((await ask(query)).prompt).not.toContain('outdated');
    await session.invalidate({ entityName: 'Use Redis for the session cache' });
    const { line, isSure } = await ask(query);
    expect([line('We use Redis'), isSure]).toEqual([expect.stringContaining('(outdated'), false]);
  });
});

describe('the verdict on work', () => {
  const question = 'Which payment provider did we choose for Brazil?';

  it.each([question, 'payment provider Brazil'])(
    'takes no question for the answer to "%s"',
    async (query) => {
      const asked = user(question, { provisional: true });
      for (const sequel of [
        [],
        [agent("I don't know which payment provider we chose for Brazil.")],
      ])
        expect((await (await remembering([asked, ...sequel])).ask(query)).isSure).toBe(false);
      const { isSure, prompt } = await (await remembering([asked, agent('Pagarme.')])).ask(query);
      expect([isSure, prompt]).toEqual([true, expect.stringContaining('Pagarme')]);
    },
  );

  it('takes repeats of an error for its fix only when the fix is there', async () => {
    const error = 'TypeError: ledger.flush is not a function';
    const met = [
      user('Run the job'),
      run('node job.js', error, 1),
      agent(`It fails with ${error}.`),
    ];
    expect((await (await remembering(met, met)).ask(error)).isSure).toBe(false);
    const mended = [...met, user('Go on'), agent('Fixed: ledger.flush was renamed to drain.')];
    const { isSure, prompt } = await (await remembering(met, mended)).ask(error);
    expect([isSure, prompt]).toEqual([true, expect.stringContaining('drain')]);
  });

  it('is not sure of a question whose answer is not shown', async () => {
    const { ask } = await remembering([user('How do we release?'), agent(filler(4))]);
    expect((await ask('How do we release?')).isSure).toBe(true);
    expect((await ask('How do we release?', { maxTokens: 40 })).quality.reasons[0]).toContain(
      'did not fit',
    );
    expect((await ask('How do we release?', { asOf: '2026-03-07T10:00:30Z' })).isSure).toBe(false);
    const other = await remembering([user('remind me who owns the billing module')]);
    expect((await other.ask('Who owns the billing module?')).isSure).toBe(false);
  });

  it('says when the answer did not fit', async () => {
    const { ask } = await remembering([user('The staging database host is db7.internal')]);
    const { quality } = await ask('What is the staging database host?', { maxTokens: 12 });
    expect(quality).toMatchObject({
      answerability: 'refresh_recommended',
      reasons: [expect.stringContaining('did not fit the budget')],
    });
  });

  it('knows a file that is edited all the time', async () => {
    const round = (n) => [
      user(`Chore ${n}`),
      edit('src/auth/token.ts', `line ${n}`),
      agent('Done.'),
    ];
    const { ask } = await remembering(Array.from({ length: 400 }, (_, n) => round(n)).flat());
    const { isSure, prompt } = await ask('What did we change in src/auth/token.ts, and why?');
    expect([isSure, prompt]).toEqual([true, expect.stringContaining('line 399')]);
  });
});
