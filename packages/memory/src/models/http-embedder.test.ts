import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { httpEmbedder } from './http-embedder.js';
import { createEmbedder } from './providers.js';
import { setbackOf } from './setback.js';

/** Answers as OpenAI does, in reverse order, unless `interfere` answers first. */
async function serve(interfere = () => false) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push({ path: request.url, authorization: request.headers.authorization, ...body });
    if (interfere(response, requests.length, body.input)) return;
    const data = body.input.map((text, index) => ({ index, embedding: [text.length, 4] }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const origin = `http://127.0.0.1:${server.address().port}`;
  const endpoint = { url: new URL(origin), model: 'm', apiKey: 'key-123', settings: 'it' };
  const embedder = (more) => httpEmbedder({ ...endpoint, firstRetryMs: 1, ...more });
  return { origin, requests, embedder, stop };
}

const from = async (settings) => createEmbedder({ root: '.', setting: (name) => settings[name] });

describe('an embedding endpoint', () => {
  it('is asked in batches, and its vectors are put in order and scaled', async () => {
    const { requests, embedder } = await serve();
    const vectors = await embedder().embed(['abc', ...Array(69).fill('')]);
    expect(requests.map(({ input }) => input.length)).toEqual([32, 32, 6]);
    expect(vectors.slice(0, 2)).toEqual([Float32Array.of(0.6, 0.8), Float32Array.of(0, 1)]);
  });

  it('is tried again after a rate limit, a fault, a dropped connection and a silence', async () => {
    const setbacks = [
      (response) => response.writeHead(429, { 'retry-after': '0.01' }).end(),
      (response) => response.writeHead(503).end(),
      (response) => response.destroy(),
      () => true,
    ];
    const { requests, embedder } = await serve((response, count) =>
      setbacks[count - 1]?.(response),
    );
    expect(await embedder({ timeoutMs: 2000 }).embed(['abc'])).toHaveLength(1);
    expect(requests).toHaveLength(5);
  });

  it.each([
    [401, 'Wrong key: key-123', /answered 401 Wrong key: …/, 1],
    [500, '', /answered 500/, 5],
    [307, '', /answered 307/, 1],
    [200, '<html>', /OpenAI's format/, 1],
    [200, '{"data":[]}', /OpenAI's format/, 1],
    [200, '{"data":[{"embedding":[1,null]}]}', /OpenAI's format/, 1],
  ])('that answers %i %s is reported', async (status, body, message, tries) => {
    const { requests, embedder } = await serve((response) =>
      response.writeHead(status, { location: '/elsewhere' }).end(body),
    );
    await expect(embedder().embed(['abc'])).rejects.toThrow(message);
    expect(requests).toHaveLength(tries);
  });

  it('that is down is reported', async () => {
    const { embedder, stop } = await serve();
    stop();
    await expect(embedder().embed(['abc'])).rejects.toThrow(/cannot be reached \(ECONNREFUSED\)/);
  });
});

describe('a refusal', () => {
  const refusing = (isRefused, status = 400, body = 'No') =>
    serve((response, _, input) => isRefused(input) && response.writeHead(status).end(body));
  const outcomes = (attempts) =>
    attempts.map(({ vector, refusal }) => (!refusal ? 'whole' : vector ? 'shortened' : 'skipped'));
  const hasBad = (input) => input.some((text) => text.includes('BAD'));

  it.each([
    [400, 'Invalid input'],
    [403, '<html>Blocked'],
    [413, ''],
    [422, 'Tokenization error'],
    [429, 'Request too large for this model'],
    [500, 'input is too large to process'],
    [500, ''],
    [502, ''],
    [200, '{"data":[{"embedding":[null]}]}'],
  ])('with %i %s costs only the texts at fault', async (status, body) => {
    const embedder = (await refusing(hasBad, status, body)).embedder();
    const attempts = await embedder.attempt(['a', 'BAD', 'abc', `${'word '.repeat(30)}BAD`, 'b']);
    expect(outcomes(attempts)).toEqual(['whole', 'skipped', 'whole', 'shortened', 'whole']);
    expect(attempts[2].vector).toEqual(Float32Array.of(0.6, 0.8));
    expect(embedder.batchLimit).toBeUndefined();
  });

  it.each([[['a']], [['a', 'b']]])('of %j that passes costs nothing', async (texts) => {
    const server = await serve((response, count) => count === 1 && response.writeHead(400).end());
    const embedder = server.embedder();
    expect(outcomes(await embedder.attempt(texts))).toEqual(texts.map(() => 'whole'));
    expect(embedder.batchLimit).toBeUndefined();
  });

  it('never has a character cut in two', async () => {
    const { embedder, requests } = await refusing(([text]) => text.length > 100);
    expect(outcomes(await embedder().attempt([`${'😀'.repeat(99)}`]))).toEqual(['shortened']);
    expect(requests.every(({ input }) => input[0].isWellFormed())).toBe(true);
  });

  it('of a batch’s size is met once', async () => {
    const { embedder, requests } = await refusing((input) => input.length > 10);
    expect(outcomes(await embedder().attempt(Array(96).fill('a')))).not.toContain('skipped');
    const sizes = requests.map(({ input }) => input.length);
    expect(sizes).toEqual([32, 1, 32, 16, ...Array(12).fill(8)]);
  });

  it('leaves each vector with its text, whatever the limit and the texts at fault', async () => {
    let limit;
    const { embedder } = await refusing((input) => input.length > limit || hasBad(input));
    const text = fc.oneof(
      { arbitrary: fc.nat(9), weight: 6 },
      { arbitrary: fc.constant(-1), weight: 1 },
    );
    const check = async (most, lengths) => {
      limit = most;
      const texts = lengths.map((length) => (length < 0 ? 'BAD' : 'a'.repeat(length)));
      const attempts = await embedder().attempt(texts);
      const found = attempts.map(({ vector }) =>
        vector ? Math.round((4 * vector[0]) / vector[1]) : -1,
      );
      expect(found).toEqual(lengths);
    };
    const inputs = [
      fc.integer({ min: 1, max: 33 }),
      fc.array(text, { maxLength: 40, size: 'max' }),
    ];
    await fc.assert(fc.asyncProperty(...inputs, check), { seed: 1, numRuns: 8 });
  });

  it.each([
    ['from the start', 0, 2],
    ['midway', 2, 5],
  ])('of everything, %s, is a failure and skips no text', async (_, good, tries) => {
    const { embedder, requests } = await serve(
      (response, count, input) =>
        (count > good || hasBad(input)) && response.writeHead(400).end('API key not valid'),
    );
    await expect(embedder().attempt(['a', 'BAD'])).rejects.toThrow(/400 API key not valid/);
    expect(requests).toHaveLength(tries);
  });

  it.each([
    [429, '{"error":{"code":"insufficient_quota"}}'],
    [429, 'You exceeded your current quota, please check your plan and billing details.'],
    [402, ''],
  ])('with %i %s is a spent quota, and is not tried again', async (status, body) => {
    const { embedder, requests } = await refusing(() => true, status, body);
    await expect(embedder().attempt(['a', 'b'])).rejects.toMatchObject({
      remediation: expect.stringContaining('quota is used up'),
      pauseMs: 3_600_000,
    });
    expect(requests).toHaveLength(1);
  });

  it.each([
    [{ 'retry-after-ms': '20', 'retry-after': '3600' }, '', 20],
    [{ 'retry-after-ms': 'soon', 'retry-after': '2' }, '', 2000],
    [{}, '{"message":"You exceeded your current quota","retryDelay": "7s"}', 7000],
    [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, '', undefined],
    [{ 'retry-after': '-1' }, '', undefined],
  ])('with %o %s asks for a wait of %s ms', (headers, reply, waitMs) => {
    const response = new Response('', { status: 429, headers });
    expect(setbackOf(response, reply, '')).toMatchObject({ retry: true, waitMs });
  });

  it('that asks for a long wait is reported at once', async () => {
    const { embedder, requests } = await serve((response) =>
      response.writeHead(429, { 'retry-after-ms': '90000' }).end(),
    );
    await expect(embedder().attempt(['a'])).rejects.toMatchObject({ pauseMs: 90_000 });
    expect(requests).toHaveLength(1);
  });
});

describe('the settings', () => {
  it('give OpenAI its address, key, model and dimension', async () => {
    const { origin, requests } = await serve();
    const settings = {
      OPENAI_BASE_URL: `${origin}/v1/`,
      OPENAI_API_KEY: 'k',
      EMBEDDING_DIMENSION: '2',
    };
    await (await from({ EMBEDDING_PROVIDER: 'OpenAI', ...settings })).embed(['a']);
    expect(requests).toEqual([
      {
        path: '/v1/embeddings',
        authorization: 'Bearer k',
        model: 'text-embedding-3-small',
        dimensions: 2,
        input: ['a'],
      },
    ]);
  });

  it.each([
    ['', '/v1/embeddings'],
    ['/v1', '/v1/embeddings'],
    ['/embed', '/embed'],
  ])("take a local server at '%s', and keep OpenAI's key from it", async (stated, path) => {
    const { origin, requests } = await serve();
    const settings = { EMBEDDING_HTTP_URL: origin + stated, OPENAI_API_KEY: 'k' };
    await (await from({ EMBEDDING_PROVIDER: 'local-http', ...settings })).embed(['a']);
    expect(requests).toEqual([{ path, input: ['a'] }]);
  });

  it.each([
    [{ EMBEDDING_PROVIDER: 'constructor' }, /is not known/],
    [{ EMBEDDING_PROVIDER: 'openai' }, /needs a key/],
    [{ EMBEDDING_PROVIDER: 'openai', OPENAI_API_KEY: 'a\nb' }, /line break/],
    [{ EMBEDDING_PROVIDER: 'local-http', EMBEDDING_HTTP_URL: 'localhost:1' }, /http or https/],
    [{ EMBEDDING_PROVIDER: 'hash', EMBEDDING_DIMENSION: '0' }, /whole number/],
  ])('%o are refused', (settings, message) => expect(from(settings)).rejects.toThrow(message));
});
