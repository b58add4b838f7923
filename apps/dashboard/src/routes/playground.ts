import { FACTOR_SIGNALS } from '@zaxy/memory/internal';
import { suggestedQuestions } from '../questions.js';
import type { Answers, Routes } from './answers.js';

export const PLAYGROUND_ROUTES = {
  checkout: async (session, query): Promise<Answers['checkout']> => ({
    ...(await session.checkout(query.required('query'), {
      maxTokens: query.count('max_tokens'),
      asOf: query.text('as_of'),
      detail: true,
    })),
    factor_signals: FACTOR_SIGNALS,
  }),
  questions: async (session) => ({ questions: await suggestedQuestions(session) }),
} satisfies Partial<Routes>;
