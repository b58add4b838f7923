import type { Check } from './check.js';

export const modelsCheck: Check = {
  name: 'models',
  async run(context) {
    const { embedder, reranker } = context.services.models;
    if (!embedder && !reranker)
      return {
        status: 'ok',
        message: 'No model is set, so search uses keywords and the graph only.',
      };
    return (await import('./diagnose-models.js')).diagnoseModels(context);
  },
};
