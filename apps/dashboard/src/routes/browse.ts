import type { Routes } from './answers.js';
import type { Query } from './query.js';

function pageOf(query: Query): { text?: string; offset?: number; limit?: number } {
  return { text: query.text('text'), offset: query.count('offset'), limit: query.count('limit') };
}

export const BROWSE_ROUTES = {
  beliefs: async (session, query) => (await session.browse()).beliefs(pageOf(query)),
  lessons: (session) => session.lessons(),
  briefing: async (session) => (await session.browse()).briefing(),
  activity: async (session, query) => (await session.browse()).activity(pageOf(query)),
  conversations: async (session, query) => (await session.browse()).conversations(pageOf(query)),
  conversation: async (session, query) =>
    (await session.browse()).transcript(query.required('id'), {
      page: query.count('page'),
      atSeq: query.count('at_seq'),
    }),
  place: async (session, query) => ({
    place: await (await session.browse()).placeOf(query.required('citation')),
  }),
  files: async (session, query) => (await session.browse()).files(pageOf(query)),
  file: async (session, query) =>
    (await session.browse()).fileHistory(query.required('path'), pageOf(query)),
  timeline: async (session, query) =>
    (await session.browse()).timeline({
      ...pageOf(query),
      type: query.text('type')?.split(','),
      actor: query.text('actor'),
    }),
} satisfies Partial<Routes>;
