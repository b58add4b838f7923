import { FACTOR_SIGNALS } from '@zaxy/memory/internal';
import { suggestedQuestions } from '../questions.js';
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
  questions: async (session) => ({ questions: await suggestedQuestions(session) }),
} satisfies Routes;
