import { isObject, ZaxyError, type Json } from '@zaxy/eventloom';
import { POOLINGS, type Pooling } from './pooling.js';
import type { Recipe } from './protocol.js';

/** Gives a file of the model as JSON, or undefined when the model has no such file. */
export type ReadFile = (name: string) => Promise<Json | undefined>;

/** Older versions of Sentence Transformers write a flag for each pooling. */
const FLAGS: Record<Pooling, string> = {
  cls: 'pooling_mode_cls_token',
  max: 'pooling_mode_max_tokens',
  mean: 'pooling_mode_mean_tokens',
  mean_sqrt_len_tokens: 'pooling_mode_mean_sqrt_len_tokens',
  weightedmean: 'pooling_mode_weightedmean_tokens',
  lasttoken: 'pooling_mode_lasttoken',
};

/** A plain name, so that no model can have a file outside its own folder read or written. */
const FOLDER_NAME = /^\w[\w.-]*$/;

function poolingFolder(modules: Json | undefined): string {
  const { path } =
    [modules]
      .flat()
      .filter((each) => isObject(each))
      .find(({ type }) => typeof type === 'string' && type.endsWith('.Pooling')) ?? {};
  return typeof path === 'string' && FOLDER_NAME.test(path) ? path : '1_Pooling';
}

function poolingsIn(config: Json | undefined, model: string): Pooling[] {
  if (!isObject(config)) return ['mean'];
  const stated = [config.pooling_mode ?? POOLINGS.filter((name) => config[FLAGS[name]])].flat();
  const known = stated.flatMap((each) => POOLINGS.filter((name) => name === each));
  if (known.length === stated.length) return known.length > 0 ? known : ['mean'];
  throw new ZaxyError('model_unavailable', `${model} names a pooling that Zaxy does not know.`, {
    remediation: `Set EMBEDDING_MODEL to a model that uses ${POOLINGS.join(', ')}.`,
  });
}

/** How the model's publisher turns a text into one vector, as Sentence Transformers records that. */
export async function readRecipe(model: string, read: ReadFile): Promise<Recipe> {
  const [modules, config] = await Promise.all([
    read('modules.json'),
    read('sentence_bert_config.json'),
  ]);
  const length = isObject(config) ? config.max_seq_length : undefined;
  return {
    poolings: poolingsIn(await read(`${poolingFolder(modules)}/config.json`), model),
    maxTokens: typeof length === 'number' && length >= 2 ? Math.floor(length) : undefined,
  };
}
