import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createEmbedder, createReranker } from './index.js';

const CACHE = join(process.env.ZAXY_TEST_CACHE, 'models');
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

function contextOf(settings = {}) {
  const all = { ZAXY_MODEL_CACHE: CACHE, HF_ENDPOINT: process.env.HF_ENDPOINT, ...settings };
  return { root: scratchDir(), setting: (name) => all[name] };
}

function embedderWith(settings) {
  const made = createEmbedder(contextOf(settings));
  onTestFinished(made.close);
  return made;
}

/** The processes that this test file has started for models of a kind. */
function processesOf(kind) {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'ppid=,pid=,args='], { encoding: 'utf8' });
  return listing
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([parent, , ...args]) => Number(parent) === process.pid && args.join().includes(kind))
    .map(([, pid]) => Number(pid));
}

const embedder = createEmbedder(contextOf());
afterAll(embedder.close);
const failure = await embedder.embed(['ready']).then(
  () => undefined,
  (error) => error,
);
if (failure && (process.env.CI || existsSync(join(CACHE, embedder.model)))) throw failure;
if (failure) console.warn(`SKIPPED: the local models cannot be downloaded. ${failure.message}`);

// Windows has no `ps`.
describe.skipIf(failure || process.platform === 'win32')('the local models', () => {
  it('put like meanings near each other, whatever else is in the batch', async () => {
    const texts = [
      'Which pet do I have?',
      'My cat is called Miso.',
      'The invoice is due. '.repeat(300),
    ];
    const [question, cat, invoice] = await embedder.embed(texts);
    expect(dot(cat, cat)).toBeCloseTo(1);
    expect(dot(question, cat)).toBeGreaterThan(dot(question, invoice) + 0.2);
    expect(await embedder.embed([texts[1]])).toEqual([cat]);
  });

  it('answer a question in the middle of a batch', async () => {
    const batch = embedder.embed(Array(100).fill('A sentence of no great interest.'));
    const first = await Promise.race([batch, embedder.embed(['A question?'])]);
    expect(first).toHaveLength(1);
    await batch;
  });

  it('report a crash, and start again', async () => {
    const work = embedder.embed(Array(2000).fill('A sentence of no great interest.'));
    const [pid] = processesOf('embedder');
    process.kill(pid, 'SIGKILL');
    await expect(work).rejects.toMatchObject({ code: 'model_unavailable' });
    expect(await embedder.embed(['again'])).toHaveLength(1);
  });

  it('score an answer above a passage that only shares its words, and end when closed', async () => {
    const reranker = createReranker(contextOf());
    const [answer, other] = await reranker.score('Which port does the staging database use?', [
      'The staging database listens on 5433.',
      'We drank port on the stage.',
    ]);
    expect(answer).toBeGreaterThan(other + 5);
    expect(processesOf('reranker')).toHaveLength(1);
    reranker.close();
    await vi.waitFor(() => expect(processesOf('reranker')).toEqual([]), 30_000);
  });

  it('load from a folder, with an empty cache', async () => {
    const settings = {
      EMBEDDING_MODEL: join(CACHE, embedder.model),
      ZAXY_MODEL_CACHE: scratchDir(),
    };
    expect(await embedderWith(settings).embed(['cat'])).toEqual(await embedder.embed(['cat']));
  });

  it('pool and cut a text as their files say, under a name that keeps such vectors apart', async () => {
    const folder = scratchDir();
    cpSync(join(CACHE, embedder.model), folder, { recursive: true });
    mkdirSync(join(folder, '1_Pooling'));
    writeFileSync(join(folder, '1_Pooling/config.json'), '{"pooling_mode_cls_token":true}');
    writeFileSync(join(folder, 'sentence_bert_config.json'), '{"max_seq_length":6}');
    const own = embedderWith({ EMBEDDING_MODEL: folder });
    const [four, more] = await own.embed(['my cat is black', 'my cat is black and white']);
    expect(more).toEqual(four);
    expect(own.model).toBe(`${folder} [cls]`);

    const { pipeline } = await import('@huggingface/transformers');
    const reference = await pipeline('feature-extraction', folder, { dtype: 'q8' });
    onTestFinished(() => reference.dispose());
    const by = async (pooling) =>
      (await reference('my cat is black', { pooling, normalize: true })).data;
    expect(dot(four, await by('cls'))).toBeCloseTo(1, 3);
    expect(dot(four, await by('mean'))).toBeLessThan(0.9);
  });

  it('read as far as the model can', async () => {
    const [cat, bill] = await embedder.embed(
      ['cat', 'bill'].map((end) => `${'a '.repeat(400)}${end}`),
    );
    expect(cat).not.toEqual(bill);
    expect(embedder.model).toBe('Xenova/all-MiniLM-L6-v2');
  });
});

it('names a model folder that is not there', async () => {
  await expect(embedderWith({ EMBEDDING_MODEL: './absent' }).embed(['cat'])).rejects.toMatchObject({
    code: 'model_unavailable',
    message: expect.stringContaining('absent'),
  });
});
