import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { contentKey } from '@zaxy/retrieval/vectors';
import { startProxy } from '@zaxy/tools/proxy';
import { expect, it } from 'vitest';
import { openSession } from '../../test/workspace.js';

const BAD = 'The pelican BAD';
const LONG = `${'A long remark. '.repeat(10)}BAD`;

/** A session with these turns, and an endpoint whose `refuses` can be changed. */
async function setUp(texts, refuses = (input) => input.some((text) => text.includes('BAD'))) {
  const endpoint = { refuses, batches: [] };
  const { url } = await startProxy(async (request, response) => {
    const { input } = await json(request);
    endpoint.batches.push(input);
    if (endpoint.refuses(input)) return response.writeHead(400).end('Not that');
    response.end(JSON.stringify({ data: input.map((text) => ({ embedding: [text.length, 9] })) }));
  });
  const settings = {
    EMBEDDING_PROVIDER: 'local-http',
    EMBEDDING_HTTP_URL: url,
    EMBEDDING_MODEL: 'm',
  };
  const opened = await openSession({ settings });
  await opened.session.appendAll(
    texts.map((content) => ({ type: 'transcript.turn', actor: 'user', payload: { content } })),
  );
  return { ...opened, endpoint, reopen: () => openSession({ cwd: opened.cwd, settings }) };
}

it('embeds the rest, cites what was refused, and sends that again only when asked', async () => {
  const { session, endpoint, reopen } = await setUp(['One', BAD, LONG, 'Four']);
  const first = await session.embed();
  expect(first).toMatchObject({ passages: 4, embedded: 3, skipped: 1, shortened: 1 });
  expect(first.refused).toEqual([
    { citation: expect.stringContaining('/3#'), outcome: 'shortened' },
    { citation: expect.stringContaining('/2#'), outcome: 'skipped' },
  ]);
  expect(first.warnings.join()).toMatch(/400 Not that.*zaxy embed --retry/);

  endpoint.batches.length = 0;
  const later = await reopen();
  await later.say(BAD);
  expect(await later.session.embed()).toMatchObject({ passages: 5, skipped: 2 });
  expect(endpoint.batches).toEqual([]);

  const { prompt, warnings, diagnostics } = await later.session.checkout('pelican');
  expect(prompt).toContain(BAD);
  expect(warnings).toEqual([]);
  expect(diagnostics.vector_coverage).toMatchObject({ embedded: 3, skipped: 2 });
  expect((await later.session.doctor()).checks.find(({ name }) => name === 'models')).toMatchObject(
    {
      status: 'warning',
      message: expect.stringContaining('2 passages skipped, 1 passage shortened'),
    },
  );

  [endpoint.batches, endpoint.refuses] = [[], () => false];
  const retried = await later.session.embed({ retry: true });
  expect(retried).toMatchObject({ embedded: 5, warnings: [] });
  expect(endpoint.batches.flat().sort()).toEqual([LONG, BAD]);
});

it('finishes when the only text is refused', async () => {
  const { session } = await setUp([BAD]);
  expect(await session.embed()).toMatchObject({ passages: 1, embedded: 0, skipped: 1 });
  expect((await session.checkout('pelican')).prompt).toContain(BAD);
});

it('searches by words when the question is refused', async () => {
  const { session } = await setUp(['The pelican is fed']);
  const { prompt, diagnostics } = await session.checkout(BAD);
  expect(prompt).toContain('is fed');
  expect(diagnostics.degraded_lanes).toEqual(['vector']);
});

it('keeps a batch limit for later processes, until asked to try again', async () => {
  const remarks = (from) => Array.from({ length: 32 }, (_, at) => `Remark ${from + at}`);
  const { session, endpoint, reopen } = await setUp(remarks(0), (input) => input.length > 10);
  expect(await session.embed()).toMatchObject({ embedded: 32, batch_limit: 8, warnings: [] });

  endpoint.batches.length = 0;
  const later = await reopen();
  for (const remark of remarks(32).slice(0, 12)) await later.say(remark);
  await later.session.embed();
  expect(endpoint.batches.map(({ length }) => length)).toEqual([8, 4]);
  expect(await later.session.embed({ retry: true })).not.toHaveProperty('batch_limit');
});

it('keeps no trace of a refused text that is erased', async () => {
  const { session, cwd } = await setUp(['One', BAD]);
  const folder = join(cwd, '.eventloom/index/shop.index/vectors');
  const stored = () =>
    readdirSync(folder)
      .filter((name) => name.includes('.vectors'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join();
  await session.embed();
  expect(stored()).toContain(JSON.stringify(contentKey(BAD)));
  await session.forget({ matching: 'pelican' });
  expect(await session.embed()).not.toHaveProperty('skipped');
  expect(stored()).not.toContain(JSON.stringify(contentKey(BAD)));
});
