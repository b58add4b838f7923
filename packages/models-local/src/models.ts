import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ZaxyError } from '@zaxy/eventloom';
import type { Embedder, ModelContext, Reranker } from '@zaxy/retrieval';
import { normalise } from '@zaxy/retrieval/vectors';
import { ModelProcess } from './model-process.js';
import type { ModelKind } from './protocol.js';

const DEFAULT_EMBEDDER = 'Xenova/all-MiniLM-L6-v2';
const DEFAULT_RERANKER = 'cross-encoder/ms-marco-MiniLM-L6-v2';
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** A cross-encoder reads the question once for each passage, and must have room left for that. */
const MAX_QUESTION_LENGTH = 400;

function threadsOf({ setting }: ModelContext): number {
  const stated = setting('ZAXY_MODEL_THREADS');
  if (stated === undefined) return Math.min(4, Math.ceil(availableParallelism() / 2));
  if (/^[1-9]\d?$/.test(stated)) return Number(stated);
  throw new ZaxyError('invalid_settings', 'ZAXY_MODEL_THREADS must be a number from 1 to 99.', {
    remediation: 'Correct it, or leave it unset.',
  });
}

function start(kind: ModelKind, model: string, context: ModelContext): ModelProcess {
  const { root, setting, onDownload } = context;
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return new ModelProcess(
    {
      kind,
      source: HUB_NAME.test(model) ? model : resolve(root, model),
      cacheFolder: resolve(root, setting('ZAXY_MODEL_CACHE') ?? join(caches, 'zaxy', 'models')),
      hub: setting('HF_ENDPOINT'),
      threads: threadsOf(context),
    },
    onDownload,
  );
}

export function createEmbedder(context: ModelContext): Embedder {
  const model = context.setting('EMBEDDING_MODEL') ?? DEFAULT_EMBEDDER;
  const runner = start('embedder', model, context);
  return {
    model,
    embed: async (texts) => (await runner.run({ texts })).map(normalise),
    close: () => runner.close(),
  };
}

export function createReranker(context: ModelContext): Reranker {
  const model = context.setting('RERANKER_MODEL') ?? DEFAULT_RERANKER;
  const runner = start('reranker', model, context);
  return {
    model,
    async score(question, texts) {
      const logits = await runner.run({ texts, query: question.slice(0, MAX_QUESTION_LENGTH) });
      // A model with two outputs gives "irrelevant" first.
      return logits.map(([first = 0, second]) => (second === undefined ? first : second - first));
    },
    close: () => runner.close(),
  };
}
