import type { Routes } from './answers.js';

const MAX_PAGE = 1000;

export const HISTORY_ROUTES = {
  log: (session, query) =>
    session.log({
      text: query.text('text'),
      type: query.text('type')?.split(','),
      actor: query.text('actor'),
      beforeSeq: query.count('before_seq'),
      afterSeq: query.count('after_seq'),
      limit: query.count('limit', MAX_PAGE),
    }),
  show: (session, query) => session.show(query.required('citation')),
  blame: (session, query) => session.blame(query.required('name')),
} satisfies Partial<Routes>;
