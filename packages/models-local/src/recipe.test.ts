import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startProxy } from '@zaxy/tools/proxy';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { recipeOf } from './model-files.js';
import { pool } from './pooling.js';
import { readRecipe } from './recipe.js';

const POOLING = '1_Pooling/config.json';
const CLS = {
  'config.json': {},
  'sentence_bert_config.json': { max_seq_length: 128 },
  [POOLING]: { pooling_mode_cls_token: true, pooling_mode_mean_tokens: false },
};
const read = (files) => readRecipe('m', async (name) => files[name]);
const modules = (path) => [{ path, type: 'sentence_transformers.models.Pooling' }];

it.each([
  [{}, ['mean']],
  [CLS, ['cls']],
  [{ [POOLING]: { pooling_mode: 'lasttoken' } }, ['lasttoken']],
  [
    { [POOLING]: { pooling_mode_mean_tokens: true, pooling_mode_max_tokens: true } },
    ['max', 'mean'],
  ],
  [{ 'modules.json': modules('2_Pool'), '2_Pool/config.json': CLS[POOLING] }, ['cls']],
  [{ 'modules.json': modules('..'), '../config.json': CLS[POOLING] }, ['mean']],
])('reads the pooling of %j', async (files, poolings) => {
  expect((await read(files)).poolings).toEqual(poolings);
});

it('refuses a pooling that it does not know', () =>
  expect(read({ [POOLING]: { pooling_mode: 'median' } })).rejects.toThrow(/does not know/));

it.each([
  [['cls'], [1, 8]],
  [['lasttoken'], [3, 0]],
  [['mean'], [3, 3]],
  [['mean_sqrt_len_tokens'], [6, 6]],
  [['weightedmean'], [3.5, 1.8]],
  [
    ['max', 'cls'],
    [6, 8, 1, 8],
  ],
])('pools by %j', (poolings, vector) => {
  expect(pool(Float32Array.of(1, 8, 2, 2, 6, 2, 3, 0), 2, poolings)).toEqual(
    Float32Array.from(vector),
  );
});

describe('a model of the hub', () => {
  const source = 'owner/name';

  /** A hub that only a proxy reaches. It answers `otherwise` for a file that it lacks. */
  async function startHub(files, otherwise = 404) {
    const { url, asked } = await startProxy((request, response) => {
      const file = files[request.url.replace(`http://hub.test/${source}/resolve/main/`, '')];
      response.writeHead(file ? 200 : otherwise).end(JSON.stringify(file));
    });
    const launch = { source, hub: 'http://hub.test', cacheFolder: scratchDir() };
    const folder = join(launch.cacheFolder, source);
    return { asked, folder, recipe: () => recipeOf(launch, { HTTP_PROXY: url }) };
  }

  it.each([404, 403])(
    'is asked for its recipe once, where a missing file is a %i',
    async (status) => {
      const { asked, recipe } = await startHub(CLS, status);
      expect(await recipe()).toEqual({ poolings: ['cls'], maxTokens: 128 });
      asked.length = 0;
      expect(await recipe()).toEqual({ poolings: ['cls'], maxTokens: 128 });
      expect(asked).toEqual([]);
    },
  );

  it('is not taken to be mean-pooled because the hub fails', async () => {
    const files = { 'config.json': {} };
    await expect((await startHub(files, 500)).recipe()).rejects.toThrow(/answered 500/);
    await expect((await startHub({})).recipe()).rejects.toThrow(/no such model/);
  });

  it('that was cached without a recipe gets one', async () => {
    const { folder, recipe } = await startHub(CLS);
    mkdirSync(join(folder, 'onnx'), { recursive: true });
    expect((await recipe()).poolings).toEqual(['cls']);
  });

  it('that is cached works without the hub, and does not keep asking', async () => {
    const { asked, folder, recipe } = await startHub({}, 503);
    mkdirSync(join(folder, 'onnx'), { recursive: true });
    expect([await recipe(), await recipe()]).toEqual(Array(2).fill({ poolings: ['mean'] }));
    expect(asked).toHaveLength(1);
  });
});

it('names a file of a model’s folder that is not JSON', async () => {
  const source = scratchDir();
  writeFileSync(join(source, 'modules.json'), '{');
  await expect(recipeOf({ source }, {})).rejects.toThrow(/modules\.json cannot be read/);
});
