import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { openWorkspace } from '../../test/workspace.js';

describe('finding', () => {
  it('finds plain questions, identifiers, accents and Chinese', async () => {
    const cases = [
      ['When did Dana paint a sunrise?', 'Dana painted a sunrise in May'],
      ['ADR-0042', 'That is settled in ADR-0042.'],
      ['ADR-0043', 'That is settled in ADR-0043.'],
      ['safe_write_json', 'Always go through safe_write_json(path).'],
      ['src/auth/token.ts', 'The bug is in src/auth/token.ts'],
      ['refresh token', 'Call refreshToken first.'],
      ['cafe', 'We met at the café.'],
      ['用户身份', '登录时必须先验证用户身份再发放令牌'],
    ];
    const { say, contents } = await openWorkspace();
    for (const [, text] of cases) await say(text);
    for (const [query, text] of cases) expect((await contents(query))[0]).toBe(text);
  });

  it('takes no query for syntax', async () => {
    const { say, session } = await openWorkspace();
    await say('a AND b');
    const queries = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.stringMatching(/^[a"'*()\\:^~[\]/ -]+$/),
    );
    const property = fc.asyncProperty(
      queries.filter((query) => query.trim() !== ''),
      async (query) => {
        expect((await session.query(query)).warnings).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 1 });
  });

  it('reaches a failing command from its goal through the graph', async () => {
    const { append, session } = await openWorkspace();
    await append('goal.created', { title: 'Launch invoicing' });
    await append('task.proposed', {
      taskId: 'T-7',
      summary: 'Round amounts',
      goalTitle: 'Launch invoicing',
    });
    const run = await append('command.completed', {
      command: 'npm run money',
      exit_code: 1,
      taskId: 'T-7',
    });
    const { items } = await session.query('What blocks the invoicing launch?');
    expect(items.find(({ citation }) => citation === run.citation).source).toBe('traversal');
  });

  it('is moved by feedback, in both directions', async () => {
    const { say, session, contents } = await openWorkspace();
    await say('Deploy with the blue script');
    await say('Deploy with the green script');
    const [first, second] = (await session.query('deploy script')).items;
    await session.feedback({ citation: first.citation, feedback: 'irrelevant' });
    expect(await contents('deploy script')).toEqual([second.content, first.content]);
    for (let round = 0; round < 2; round++)
      await session.feedback({ citation: first.citation, feedback: 'helpful' });
    expect(await contents('deploy script')).toEqual([first.content, second.content]);
  });
});

describe('what is current', () => {
  it('answers in the words of a reversed decision with its replacement, and as of before', async () => {
    const { decide, contents, session } = await openWorkspace();
    const old = await decide('Use Redis for the cache', { observed_at: '2025-01-10' });
    const reply = await decide('Switch to SQLite', {
      supersedes: old.citation,
      observed_at: '2025-03-01',
    });
    expect(reply.superseded).toMatchObject([{ citation: old.citation }]);
    expect(await contents('redis cache')).toEqual(['Switch to SQLite']);
    expect((await session.verbatim('redis')).items.map(({ content }) => content)).not.toContain(
      'Use Redis for the cache',
    );
    expect(await contents('redis sqlite', { asOf: '2025-02-01' })).toEqual([
      'Use Redis for the cache',
    ]);
    expect(await contents('redis sqlite', { asOf: '2024-01-01' })).toEqual([]);
  });

  it('leaves out what is expired, not yet valid or invalidated, also after a rebuild', async () => {
    const { cwd, decide, say, session, contents } = await openWorkspace();
    await decide('Freeze releases', { expires_at: '2020-01-01', observed_at: '2019-01-01' });
    await decide('Freeze hiring', { valid_from: '2999-01-01' });
    await decide('Freeze the schema');
    await session.invalidate({
      entityName: 'Freeze the schema',
      entityType: 'decision',
      invalidAt: '2021-01-01',
    });
    await session.invalidate({ citation: (await say('Freeze everything')).citation });
    expect(await contents('freeze')).toEqual([]);
    rmSync(join(cwd, '.eventloom/index'), { recursive: true });
    expect(await (await openWorkspace({ cwd })).contents('freeze')).toEqual([]);
    await expect(session.invalidate({ entityName: 'Freeze the schema' })).rejects.toMatchObject({
      code: 'not_found',
    });
  });

  it('never returns an event whose seal fails', async () => {
    const { say, session } = await openWorkspace();
    await say('The limit is 10');
    const { path } = await session.status();
    writeFileSync(path, readFileSync(path, 'utf8').replace('is 10', 'is 99'));
    expect(await session.query('limit')).toEqual({
      items: [],
      warnings: [expect.stringContaining('does not match its hash')],
    });
  });

  it('degrades, and says so, when the backend cannot be loaded', async () => {
    const { decide, session } = await openWorkspace({
      settings: { PROJECTION_BACKEND: 'no-such-store' },
    });
    await decide('Use Redis');
    const { prompt, diagnostics, warnings } = await session.checkout('redis');
    expect(prompt).toContain('Use Redis');
    expect(diagnostics.degraded_lanes).toEqual(['exact', 'keyword', 'traversal']);
    expect(warnings).toEqual([expect.stringContaining('no-such-store')]);
  });
});
