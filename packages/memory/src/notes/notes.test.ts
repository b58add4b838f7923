import { describe, expect, it } from 'vitest';
import { openSession } from '../../test/workspace.js';
import { topicEmbedder } from '../../test/topic-embedder.js';

const FILLER = Array.from({ length: 200 }, (_, at) => `Step ${at} needs no comment.`).join('\n');
const keysOf = ({ results, notes = results }) => notes.map(({ key }) => key);

describe('a note', () => {
  it('is superseded by its key, unless nothing changes', async () => {
    const { session } = await openSession();
    const { notes } = session;
    const first = await notes.add({
      key: 'db',
      body: 'Use Redis',
      title: 'Database',
      metadata: { a: 1 },
    });
    expect(first).toMatchObject({ status: 'added', namespace: 'shop', key: 'db' });
    expect(await notes.add({ key: ' db', body: 'Use Redis' })).toEqual({
      ...first,
      status: 'unchanged',
    });
    expect((await session.status()).event_count).toBe(1);

    const body = '  Use PostgreSQL\r\n\tnow\n';
    expect(await notes.add({ key: 'db', body })).toMatchObject({ status: 'updated' });
    expect(await notes.get('db')).toMatchObject({ body, title: 'Database', metadata: { a: 1 } });
    expect(await notes.add({ key: 'db', body, title: '' })).toMatchObject({ status: 'updated' });
    expect(await notes.list()).toMatchObject({
      total: 1,
      notes: [{ title: null, snippet: 'Use PostgreSQL now' }],
    });
    expect(keysOf(await notes.search('Redis'))).toEqual([]);
    const { prompt } = await session.checkout('Do we use Redis?');
    expect(prompt).toContain('Use PostgreSQL');
    expect(prompt).not.toContain('Redis');
  });

  it('is unchanged when only its masked secret is sent again', async () => {
    const { notes } = (await openSession()).session;
    const draft = { key: 'ci', body: `The token is ghp_${'a1B2'.repeat(9)}` };
    expect(await notes.add(draft)).toMatchObject({ masked: ['body'] });
    expect(await notes.add(draft)).toMatchObject({ status: 'unchanged' });
  });

  it('is removed alone, keeps its history, and can be added again', async () => {
    const { session, decide } = await openSession();
    const { notes } = session;
    for (const key of ['API', 'api', 'api.']) await notes.add({ key, body: `About ${key}` });
    await decide('API');
    const { citation } = await notes.get('API');
    expect(await notes.remove('API')).toMatchObject({ status: 'removed' });
    expect(keysOf(await notes.list())).toEqual(['api.', 'api']);
    expect(keysOf(await notes.search('API')).sort()).toEqual(['api', 'api.']);
    await expect(notes.get('API')).rejects.toMatchObject({ code: 'not_found' });
    await expect(notes.remove('API')).rejects.toMatchObject({ code: 'not_found' });
    expect((await session.resolve(citation)).payload.body).toBe('About API');
    expect(await notes.add({ key: 'API', body: 'About API' })).toMatchObject({ status: 'added' });
    expect(await notes.count()).toBe(3);
  });

  it.each([
    [{ key: ' ' }, 'invalid_request'],
    [{ key: 'a\nb' }, 'invalid_request'],
    [{ key: 'k'.repeat(257) }, 'invalid_request'],
    [{ key: `ghp_${'a1B2'.repeat(9)}` }, 'invalid_request'],
    [{ body: '\n' }, 'invalid_request'],
    [{ metadata: [] }, 'invalid_request'],
    [{ body: 'long '.repeat(300_000) }, 'limit_exceeded'],
  ])('is refused when it is malformed (%#)', async (flaw, code) => {
    const { notes } = (await openSession()).session;
    await expect(notes.add({ key: 'k', body: 'b', ...flaw })).rejects.toMatchObject({ code });
    expect(await notes.count()).toBe(0);
  });
});

describe('searching notes', () => {
  it('finds a word deep in a long body, however many other passages hold it', async () => {
    const { session } = await openSession();
    const body = `${FILLER}\nThe standby is called zanzibar.\n${FILLER}`;
    await session.notes.add({ key: 'runbook', body });
    await session.appendAll(
      Array.from({ length: 400 }, (_, at) => ({
        type: 'decision.made',
        actor: 'a',
        payload: { decision: `zanzibar ${at}` },
      })),
    );
    const { results } = await session.notes.search('zanzibar');
    expect(results).toMatchObject([
      { key: 'runbook', snippet: expect.stringContaining('zanzibar') },
    ]);
    expect(results[0].snippet.length).toBeLessThan(310);
    expect(results[0]).not.toHaveProperty('body');
    expect((await session.notes.search('zanzibar', { full: true })).results[0].body).toBe(body);
  });

  it('finds meaning deep in a body, which is embedded once under any keys', async () => {
    const embedder = topicEmbedder();
    const { session } = await openSession({ embedder });
    const body = `${FILLER}\nFeed the cat.\n${FILLER}`;
    await session.notes.add({ key: 'runbook', body });
    const { results } = await session.notes.search('feline');
    expect(results).toMatchObject([
      { lanes: ['vector'], snippet: expect.stringContaining('Feed the cat') },
    ]);

    embedder.seen.length = 0;
    await session.notes.add({ key: 'a copy of it', body });
    expect(keysOf(await session.notes.search('feline'))).toHaveLength(2);
    expect(embedder.seen).toEqual(['feline']);
  });
});
