import { FACTOR_SIGNALS } from '@zaxy/memory/internal';
import type { Routes } from './query.js';

export const PLAYGROUND_ROUTES = {
  checkout: async (session, query) => ({
    ...(await session.checkout(query.required('query'), {
      maxTokens: query.count('max_tokens'),
      asOf: query.text('as_of'),
      detail: true,
    })),
    factor_signals: FACTOR_SIGNALS,
  }),
} satisfies Routes;
