import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder, ModelContext, Reranker } from '@zaxy/retrieval';
import { normalise } from '@zaxy/retrieval/vectors';
import { recipeOf } from './model-files.js';
import { ModelProcess } from './model-process.js';
import type { Launch, ModelKind, Recipe } from './protocol.js';

const DEFAULT_EMBEDDER = 'Xenova/all-MiniLM-L6-v2';
const DEFAULT_RERANKER = 'cross-encoder/ms-marco-MiniLM-L6-v2';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** A cross-encoder reads the question once for each passage, and must have room left for that. */
const MAX_QUESTION_LENGTH = 400;
/** Its time grows with the text, and a search waits for 20 of them. */
const RERANKER_RECIPE: Recipe = { poolings: [], maxTokens: 256 };

function threadsOf({ setting }: ModelContext): number {
  const stated = setting('ZAXY_MODEL_THREADS');
  if (stated === undefined) return Math.min(4, Math.ceil(availableParallelism() / 2));
  if (/^[1-9]\d?$/.test(stated)) return Number(stated);
  throw new ZaxyError('invalid_settings', 'ZAXY_MODEL_THREADS must be a number from 1 to 99.', {
    remediation: 'Correct it, or leave it unset.',
  });
}

function launchOf(kind: ModelKind, model: string, context: ModelContext): Launch {
  const { root, setting } = context;
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return {
    kind,
    source: HUB_NAME.test(model) ? model : resolve(root, model),
    cacheFolder: resolve(root, setting('ZAXY_MODEL_CACHE') ?? join(caches, 'zaxy', 'models')),
    hub: setting('HF_ENDPOINT'),
    threads: threadsOf(context),
  };
}

/** With the proxy of a settings file. Its password must not show in a process's arguments. */
function environmentOf({ setting }: ModelContext): NodeJS.ProcessEnv {
  const stated = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY']
    .flatMap((name) => [name, name.toLowerCase()])
    .map((name) => [name, setting(name)] as const);
  return { ...process.env, ...Object.fromEntries(stated.filter(([, value]) => value)) };
}

export function createEmbedder(context: ModelContext): Embedder {
  const stated = context.setting('EMBEDDING_MODEL') ?? DEFAULT_EMBEDDER;
  const [launch, env] = [launchOf('embedder', stated, context), environmentOf(context)];
  const runner = new ModelProcess(launch, env, context.onDownload);
  let recipe: Recipe | undefined;
  const prepare = async (): Promise<Recipe> => (recipe ??= await recipeOf(launch, env));
  return {
    /** Vectors under the bare name are mean-pooled, whichever release made them. */
    get model() {
      const pooling = recipe?.poolings.join('+') ?? 'mean';
      return pooling === 'mean' ? stated : `${stated} [${pooling}]`;
    },
    prepare,
    embed: async (texts) =>
      (await runner.run({ texts, recipe: recipe ?? (await prepare()) })).map(normalise),
    close: () => runner.close(),
  };
}

export function createReranker(context: ModelContext): Reranker {
  const model = context.setting('RERANKER_MODEL') ?? DEFAULT_RERANKER;
  const launch = launchOf('reranker', model, context);
  const runner = new ModelProcess(launch, environmentOf(context), context.onDownload);
  return {
    model,
    async score(question, texts) {
      const query = question.slice(0, MAX_QUESTION_LENGTH);
      const logits = await runner.run({ texts, query, recipe: RERANKER_RECIPE });
      // A model with two outputs gives "irrelevant" first.
      return logits.map(([first = 0, second]) => (second === undefined ? first : second - first));
    },
    close: () => runner.close(),
  };
}
