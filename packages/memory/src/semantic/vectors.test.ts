import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { contentKey } from '@zaxy/retrieval/vectors';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { topicEmbedder } from '../../test/topic-embedder.js';
import { openSession } from '../../test/workspace.js';
import { Memory } from '../index.js';

const CAT = 'Our cat sleeps on the router';
const logOf = (cwd) => new FileLog(join(cwd, '.eventloom'), 'shop');
const folderOf = (cwd) => join(cwd, '.eventloom/index/shop.index/vectors');
const filesOf = (cwd) =>
  readdirSync(folderOf(cwd))
    .filter((name) => name.includes('.vectors'))
    .map((name) => join(folderOf(cwd), name));
const holdsVectorOf = (cwd, text) =>
  filesOf(cwd).some((path) => readFileSync(path, 'latin1').includes(contentKey(text)));
const found = async ({ session }, query, options) =>
  (await session.query(query, options)).items.map(({ content }) => content);

/** A workspace whose first turn is about the cat. */
async function history(turns = 3) {
  const cwd = scratchDir();
  const texts = [CAT, ...Array.from({ length: turns - 1 }, (_, at) => `Remark number ${at}`)];
  await logOf(cwd).append(
    texts.map((content) => ({ type: 'transcript.turn', actor: 'user', payload: { content } })),
  );
  return cwd;
}

describe('the vector lane', () => {
  it('finds what was just written by its meaning, and counts its coverage', async () => {
    const embedder = topicEmbedder();
    const opened = await openSession({ embedder });
    await opened.say(CAT);
    await opened.decide('Release on Tuesdays');
    expect(embedder.seen).toEqual([]);

    const { prompt, quality, diagnostics, warnings } = await opened.session.checkout('feline');
    expect(quality.answerability).toBe('refresh_recommended');
    expect(prompt).toContain(CAT);
    expect(diagnostics.source_lanes.vector).toBe(1);
    expect(diagnostics.vector_coverage).toEqual({ model: 'topics', embedded: 2, passages: 2 });
    expect(warnings).toEqual([]);
  });

  it('shows no superseded fact as current, and shows it as of its time', async () => {
    const opened = await openSession({ embedder: topicEmbedder() });
    await opened.decide('Release on Tuesdays', { valid_from: '2024-01-01' });
    await opened.decide('Any day will do', {
      valid_from: '2024-06-01',
      supersedes: 'Release on Tuesdays',
    });
    expect(await found(opened, 'ship')).toEqual(['Any day will do']);
    expect(await found(opened, 'ship', { asOf: '2024-02-01' })).toEqual(['Release on Tuesdays']);
  });

  it('is left out of a hook’s search, writes nothing for an empty session, and masks the question', async () => {
    const embedder = topicEmbedder();
    const opened = await openSession({ embedder });
    await opened.session.checkout('feline');
    await opened.session.embed();
    expect(readdirSync(opened.cwd)).toEqual([]);
    await opened.say(CAT);
    await opened.session.query('cat', { localOnly: true });
    expect(embedder.seen).toEqual([]);
    await opened.session.query(`is it ghp_${'a1B2'.repeat(9)}`);
    expect(embedder.seen.join()).not.toContain('a1B2');
  });

  it.each([
    ['throws', () => Promise.reject(new Error('Out of order.')), /Out of order/],
    ['gives nonsense', async () => [Float32Array.of(NaN)], /cannot be used/],
    ['hangs', () => new Promise(() => {}), /did not answer in 50 ms/],
  ])('degrades and says so when the model %s', async (_, embed, reason) => {
    const settings = { ZAXY_MODEL_TIMEOUT_MS: '50' };
    const { session } = await openSession({
      cwd: await history(),
      settings,
      embedder: { model: 'm', embed },
    });
    const { prompt, diagnostics, warnings } = await session.checkout('router');
    expect(prompt).toContain(CAT);
    expect(diagnostics.degraded_lanes).toEqual(['vector']);
    expect(warnings).toEqual([expect.stringMatching(reason)]);
    const { checks } = await session.doctor();
    expect(checks.find(({ name }) => name === 'models')).toMatchObject({ status: 'error' });
  });
});

describe('embedding', () => {
  it('resumes where it failed, and says what is missing meanwhile', async () => {
    const cwd = await history(200);
    const first = topicEmbedder();
    const embed = (texts) =>
      first.seen.length < 100 ? first.embed(texts) : Promise.reject(new Error('Down.'));
    await expect(
      (await openSession({ cwd, embedder: { ...first, embed } })).session.embed(),
    ).rejects.toThrow('Down.');

    const embedder = topicEmbedder();
    const { session } = await openSession({ cwd, embedder });
    expect((await session.query('router')).warnings).toEqual([
      expect.stringMatching(/^72 passages.*zaxy embed/),
    ]);
    const onProgress = vi.fn();
    expect(await session.embed({ onProgress })).toMatchObject({ embedded: 200, passages: 200 });
    expect(onProgress.mock.calls).toEqual([
      [128, 200],
      [192, 200],
      [200, 200],
    ]);
    expect(embedder.seen).toHaveLength(1 + 72);
  });

  it('is shared out among those who run it at once', async () => {
    const [cwd, embedder] = [await history(300), topicEmbedder()];
    const all = await Promise.all([1, 2, 3].map(() => openSession({ cwd, embedder })));
    await Promise.all(all.map(({ session }) => session.embed()));
    expect(embedder.seen).toHaveLength(300);
  });

  it('runs in the background of a server, and again after a failure', async () => {
    const [cwd, inner] = [await history(100), topicEmbedder()];
    const embed = vi.fn(inner.embed).mockRejectedValueOnce(new Error('Down.'));
    const { say } = await openSession({ cwd, longLived: true, embedder: { ...inner, embed } });
    await vi.waitFor(() => expect(holdsVectorOf(cwd, CAT)).toBe(true), 60_000);
    await say('A kitten came');
    await vi.waitFor(() => expect(holdsVectorOf(cwd, 'A kitten came')).toBe(true), 60_000);
  });

  it('begins when a server starts, before any call', async () => {
    const cwd = await history();
    const settings = { PROJECTION_BACKEND: 'builtin', EVENTLOOM_THREAD: 'shop' };
    const memory = new Memory({ cwd, settings, longLived: true, embedder: topicEmbedder() });
    onTestFinished(() => memory.close());
    await vi.waitFor(() => expect(holdsVectorOf(cwd, CAT)).toBe(true), 60_000);
  });

  it('loses nothing to another model or dimension, until they are pruned', async () => {
    const cwd = await history();
    for (const options of [{}, { dimension: 20 }, { model: 'other' }])
      expect(
        await found(await openSession({ cwd, embedder: topicEmbedder(options) }), 'feline'),
      ).toEqual([CAT]);

    const embedder = topicEmbedder();
    const opened = await openSession({ cwd, embedder });
    expect(await found(opened, 'feline')).toEqual([CAT]);
    expect(embedder.seen).toEqual(['feline']);
    expect((await opened.session.embed()).other_models.sort()).toEqual([
      'other (8)',
      'topics (20)',
    ]);
    expect((await opened.session.embed({ prune: true })).other_models).toEqual([]);
    expect(filesOf(cwd)).toHaveLength(1);
  });

  it('takes from a shared cache what another workspace paid for', async () => {
    const [sharedCache, embedder] = [scratchDir(), topicEmbedder()];
    for (const turns of [3, 4]) {
      const opened = await openSession({ cwd: await history(turns), embedder: { ...embedder } });
      await opened.session.embed({ sharedCache });
      expect(await found(opened, 'feline')).toEqual([CAT]);
    }
    expect(embedder.seen.filter((text) => text !== 'feline')).toHaveLength(4);
  });
});

describe('the cache', () => {
  async function embedded(...models) {
    const cwd = await history();
    for (const model of models)
      await (await openSession({ cwd, embedder: topicEmbedder({ model }) })).session.embed();
    return cwd;
  }

  it('is rebuilt when damaged', async () => {
    const cwd = await embedded('topics');
    const [path] = filesOf(cwd);
    writeFileSync(path, readFileSync(path).fill(7, 200, 210));
    const { items, warnings } = await (
      await openSession({ cwd, embedder: topicEmbedder() })
    ).session.query('feline');
    expect(items.map(({ content }) => content)).toEqual([CAT]);
    expect(warnings).toEqual([expect.stringContaining('was damaged')]);
  });

  it('is not used for another log', async () => {
    const cwd = await embedded('topics');
    rmSync(logOf(cwd).location);
    const opened = await openSession({ cwd, embedder: topicEmbedder() });
    await opened.say('The invoice is late');
    expect(await found(opened, 'feline')).toEqual([]);
    expect(await found(opened, 'billing')).toEqual(['The invoice is late']);
    expect(holdsVectorOf(cwd, CAT)).toBe(false);
  });

  it("drops every model's vectors of erased content at the next read, with no model set", async () => {
    const cwd = await embedded('topics', 'other');
    const stray = `${filesOf(cwd)[0]}.new`;
    writeFileSync(stray, readFileSync(filesOf(cwd)[0]));
    expect(holdsVectorOf(cwd, CAT)).toBe(true);
    await logOf(cwd).erase({ actor: 'user', targets: [{ seq: 1 }] });
    await (await openSession({ cwd })).session.status();
    expect(holdsVectorOf(cwd, CAT)).toBe(false);
    expect(existsSync(stray)).toBe(false);

    const embedder = topicEmbedder();
    expect(await (await openSession({ cwd, embedder })).session.embed()).toMatchObject({
      embedded: 2,
    });
    expect(embedder.seen).toEqual([]);
  });

  it('does not take in content that was erased while it was being embedded', async () => {
    const [cwd, inner] = [await history(), topicEmbedder()];
    const embed = vi.fn(inner.embed).mockImplementationOnce(async (texts) => {
      await logOf(cwd).erase({ actor: 'user', targets: [{ seq: 1 }] });
      await (await openSession({ cwd })).session.status();
      return inner.embed(texts);
    });
    await (await openSession({ cwd, embedder: { ...inner, embed } })).session.embed();
    expect(holdsVectorOf(cwd, 'Remark number 0')).toBe(true);
    expect(holdsVectorOf(cwd, CAT)).toBe(false);
  });
});

describe('the reranker', () => {
  const preferring = (word) => ({
    model: 'm',
    score: async (_, texts) => texts.map((text) => (text.includes(word) ? 10 : -10)),
  });

  it('can lift a passage from below the limit', async () => {
    const cwd = await history(20);
    expect(await found(await openSession({ cwd }), 'remark', { limit: 1 })).not.toEqual([
      'Remark number 7',
    ]);
    const opened = await openSession({ cwd, reranker: preferring(' 7') });
    expect(await found(opened, 'remark', { limit: 1 })).toEqual(['Remark number 7']);
  });

  it('does not bury what the graph led to', async () => {
    const opened = await openSession({ reranker: preferring('Redis') });
    await opened.decide('Cache in Redis');
    await opened.decide('Use SQLite', { supersedes: 'Cache in Redis' });
    await opened.say('Somebody mentioned Redis');
    const [best] = await found(opened, 'cache in Redis');
    expect(best).toBe('Use SQLite');
  });

  it('reads a short turn with the end of the one before it', async () => {
    const read = [];
    const score = async (_, texts) => texts.map((text) => read.push(text) * 0);
    const { say, session } = await openSession({ reranker: { model: 'm', score } });
    await say(`${'Hm. '.repeat(100)}Is the cache on?`, { conversation: 'one' });
    await say('Yes, since May.', { conversation: 'one' });
    await say('The cache is slow.', { conversation: 'two' });
    await session.query('cache');
    expect(read).toContainEqual(expect.stringMatching(/^.{134}Is the cache on\? Yes, since May.$/));
    expect(read).toContain('The cache is slow.');
  });

  it('takes nothing out of a prompt by lifting the best match', async () => {
    const { say, session } = await openSession({ reranker: preferring('okapi zebra') });
    const animals = ['okapi', 'zebra', 'lemur', 'tapir', 'heron'];
    for (const text of [animals.join(' '), ...animals]) await say(text, { conversation: text });
    const { diagnostics } = await session.checkout(animals.join(' '));
    expect(diagnostics.citation_count).toBe(6);
  });

  it('informs the verdict', async () => {
    const cwd = await history();
    const verdictWith = async (word) => {
      const { session } = await openSession({ cwd, reranker: preferring(word) });
      return (await session.checkout('Where does the dog sleep?')).quality.answerability;
    };
    expect(await verdictWith('router')).toBe('answer_from_memory');
    expect(await verdictWith('kennel')).toBe('ask_user');
  });

  it('degrades and says so', async () => {
    const reranker = { model: 'm', score: () => Promise.reject(new Error('Out of order.')) };
    const { session } = await openSession({ cwd: await history(), reranker });
    const { prompt, warnings } = await session.checkout('router');
    expect(prompt).toContain(CAT);
    expect(warnings).toEqual([expect.stringMatching(/without the reranker. Out of order/)]);
  });
});
