import type { Lessons } from '@zaxy/memory';
import type { Activity, Beliefs, Conversations, FileHistory } from '@zaxy/memory/internal';
import type { Files, Place, Timeline, Transcript } from '@zaxy/memory/internal';
import type { Query, Routes } from './query.js';

function pageOf(query: Query): { text?: string; offset?: number; limit?: number } {
  return { text: query.text('text'), offset: query.count('offset'), limit: query.count('limit') };
}

export const BROWSE_ROUTES = {
  beliefs: async (session, query): Promise<Beliefs> =>
    (await session.browse()).beliefs(pageOf(query)),
  lessons: (session): Promise<Lessons> => session.lessons(),
  briefing: async (session) => (await session.browse()).briefing(),
  activity: async (session, query): Promise<Activity> =>
    (await session.browse()).activity(pageOf(query)),
  conversations: async (session, query): Promise<Conversations> =>
    (await session.browse()).conversations(pageOf(query)),
  conversation: async (session, query): Promise<Transcript> =>
    (await session.browse()).transcript(query.required('id'), {
      page: query.count('page'),
      atSeq: query.count('at_seq'),
    }),
  place: async (session, query): Promise<{ place: Place | null }> => ({
    place: await (await session.browse()).placeOf(query.required('citation')),
  }),
  files: async (session, query): Promise<Files> => (await session.browse()).files(pageOf(query)),
  file: async (session, query): Promise<FileHistory> =>
    (await session.browse()).fileHistory(query.required('path'), pageOf(query)),
  timeline: async (session, query): Promise<Timeline> =>
    (await session.browse()).timeline({
      ...pageOf(query),
      type: query.text('type')?.split(','),
      actor: query.text('actor'),
    }),
} satisfies Routes;
