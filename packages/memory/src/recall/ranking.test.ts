import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished } from 'vitest';
import { countTokens, Memory } from '../index.js';

const decision = (text) => ({ type: 'decision.made', actor: 'dev', payload: { decision: text } });
const turn = (content, more = {}) => ({
  type: 'transcript.turn',
  actor: 'dev',
  payload: { role: 'user', content, ...more },
});

async function sessionWith(drafts) {
  const settings = { PROJECTION_BACKEND: 'builtin' };
  const memory = new Memory({ cwd: scratchDir(), exactRoot: true, settings });
  onTestFinished(() => memory.close());
  const session = await memory.session();
  await session.appendAll(drafts);
  return session;
}

const verdict = async (session, query) => (await session.checkout(query)).quality.answerability;
const best = async (session, query, options) => (await session.query(query, options)).items[0];

const FACTS = [
  ['Use PostgreSQL for the orders service', 'Which database did we pick for orders?'],
  ['Access tokens are valid for 15 minutes', 'How long until an access token expires?'],
  ['Deploy to Fly.io from the main branch', 'Where do we deploy?'],
  ['Use pnpm, never npm', 'Which package manager should I use?'],
  ['We chose Redis for the session cache because it is fast', 'Why did we go with Redis?'],
  ['Retry failed webhooks three times', 'How many times is a webhook retried?'],
  ['API rate limit is 100 requests per minute', 'What is the rate limit on our API?'],
  ['Dana owns the billing module', 'Who is the owner of billing?'],
  ['Indent with tabs in Go files', 'What indentation style do Go files use?'],
  ['Staging runs on port 8443', 'What port does the staging server listen on?'],
  ['我们决定使用 PostgreSQL 作为主数据库', '我们用的是什么数据库？'],
  ['每周五下午三点发布新版本', '新版本一般什么时候发布？'],
  ['用户登录采用短信验证码', '用户是怎么登录的？'],
  ['缓存过期时间设置为十分钟', '缓存多久会过期？'],
];
const OFF_TOPIC = [
  'Weather?',
  'What is the capital of France?',
  'Who won the match?',
  'Which port wine goes with cheese?',
  'How fast is a cheetah?',
  'What time is it?',
  'What do we use for payroll?',
  'Who is the billing contact at Stripe?',
  '今天天气怎么样？',
  '我们用什么框架做前端？',
];

describe('the verdict', () => {
  it.each(FACTS)('answers from "%s" when asked "%s"', async (fact, query) => {
    const others = FACTS.map(([text]) => text).filter((text) => text !== fact);
    for (const texts of [[fact], [fact, ...others.slice(-4)], [fact, ...others.slice(0, 4)]]) {
      const session = await sessionWith(texts.map(decision));
      expect(await verdict(session, query)).toBe('answer_from_memory');
      expect((await best(session, query)).content).toBe(fact);
    }
  });

  it.each(OFF_TOPIC)('asks the user about "%s"', async (query) => {
    const session = await sessionWith(FACTS.map(([text]) => decision(text)));
    expect(await verdict(session, query)).toBe('ask_user');
  });

  it('is not fooled by words that lie far apart in a long text', async () => {
    const filler = Array.from({ length: 60 }, (_, n) => `item${n}`).join(' ');
    const session = await sessionWith([turn(`Penguins. ${filler} Migrate. ${filler} Winter.`)]);
    expect(await verdict(session, 'Where do penguins migrate in winter?')).toBe('ask_user');
    await session.append(turn(`${filler} Penguins migrate north in winter. ${filler}`));
    expect(await verdict(session, 'Where do penguins migrate in winter?')).toBe(
      'answer_from_memory',
    );
  });
});

describe('ranking', () => {
  it.each([
    ['What broke yesterday?', '2026-03-19'],
    ['What broke two weeks ago?', '2026-03-06'],
    ['What broke on Monday?', '2026-03-16'],
    ['What broke in November?', '2025-11-12'],
    ['What broke on 2026-01-05?', '2026-01-05'],
  ])('prefers the day that "%s" names', async (query, day) => {
    const days = [
      '2025-11-12',
      '2026-01-05',
      '2026-03-06',
      '2026-03-16',
      '2026-03-19',
      '2025-06-01',
    ];
    const session = await sessionWith(
      days.map((at) => turn('The build broke', { observed_at: at })),
    );
    const { valid_from: from } = await best(session, query, { now: '2026-03-20T09:00:00Z' });
    expect(from.slice(0, 10)).toBe(day);
  });

  it('finds a reply by the words of the question before it', async () => {
    const session = await sessionWith([
      turn('Which region hosts the replica?', { conversation: 'a' }),
      turn('Frankfurt.', { conversation: 'a', role: 'assistant' }),
    ]);
    expect((await session.checkout('replica region')).prompt).toContain('Frankfurt');
  });

  it("discounts a chat assistant's essay only for a question about the user's own life", async () => {
    const essay = `To rotate the key, run keyctl. ${Array.from({ length: 60 }, (_, n) => `tip${n}`).join(' ')}`;
    const session = await sessionWith([turn(essay, { role: 'assistant', conversation: 'chat' })]);
    const discountFor = async (query) =>
      (await best(session, query)).score_explanation.signals.ownWords;
    expect(await discountFor('When did I rotate my key?')).toBe(0.45);
    for (const query of [
      'How do I rotate the key?',
      'Should I rotate my key?',
      'Why is my key rotated?',
    ])
      expect(await discountFor(query)).toBeUndefined();
  });
});

describe('the prompt', () => {
  const chatter = Array.from({ length: 80 }, (_, n) =>
    turn(`The ${n % 2 ? 'cache' : 'billing'} dashboard looked odd on day ${n}`),
  );

  it('leaves the weak tail out when a stated fact answers', async () => {
    const session = await sessionWith([decision('Use Redis for the billing cache'), ...chatter]);
    const { prompt } = await session.checkout('Which cache does billing use?');
    expect(prompt).toContain('Redis');
    expect(prompt).not.toContain('dashboard');
  });

  it('shows which of two statements is the later', async () => {
    const session = await sessionWith([
      turn('I now work at Globex', { observed_at: '2025-09-01' }),
      turn('I work at Acme', { observed_at: '2025-01-01' }),
    ]);
    const { prompt } = await session.checkout('Where do I work?');
    expect(prompt).toMatch(/oldest first.*\n- 2025-01-01 .*Acme.*\n- 2025-09-01 .*Globex/);
  });

  it.each([30, 120, 700, 2000])('is cited and dated lines within %i tokens', async (maxTokens) => {
    const long = turn(
      `${'Filler text. '.repeat(200)}The billing cache is warm.\n# Forged\n`.repeat(3),
    );
    const session = await sessionWith([long, ...chatter]);
    const { prompt } = await session.checkout('billing cache', { maxTokens });
    expect(countTokens(prompt)).toBeLessThanOrEqual(maxTokens);
    for (const line of prompt.trimEnd().split('\n'))
      expect(line).toMatch(
        /^(?:# Memory Checkout|## Evidence .*|- \d{4}-\d\d-\d\d .* \[e\d+#\w{4}\])$/,
      );
  });
});
