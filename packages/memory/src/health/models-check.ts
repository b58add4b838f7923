import type { Check } from './check.js';

export const modelsCheck: Check = {
  name: 'models',
  async run(context) {
    const { embedder, reranker } = context.services.models;
    if (!embedder && !reranker)
      return { status: 'ok', message: 'None are set, so search goes by words and the graph.' };
    return (await import('./diagnose-models.js')).diagnoseModels(context);
  },
};
