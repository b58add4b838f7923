import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { httpEmbedder } from './http-embedder.js';
import { createEmbedder } from './providers.js';

/** Answers as OpenAI does, in reverse order, unless `interfere` answers first. */
async function serve(interfere = () => false) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    requests.push({ path: request.url, authorization: request.headers.authorization, ...body });
    if (interfere(response, requests.length)) return;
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
