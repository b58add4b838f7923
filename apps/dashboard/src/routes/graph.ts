import { invalidRequest } from '@zaxy/eventloom';
import type { RecentList } from '@zaxy/memory';
import type { Routes } from './answers.js';
import type { Query } from './query.js';

const LISTS: RecentList[] = ['facts', 'conversations', 'files', 'commands'];

function listIn(query: Query): RecentList | undefined {
  const asked = query.text('list');
  const list = LISTS.find((name) => name === asked);
  if (list === asked) return list;
  throw invalidRequest(`list must be one of ${LISTS.join(', ')}.`, 'Correct list.');
}

export const GRAPH_ROUTES = {
  facts: (session, query) =>
    session.recentFacts({
      text: query.text('text'),
      limit: query.count('limit'),
      list: listIn(query),
    }),
  neighbourhood: (session, query) =>
    session.neighbourhood({
      citation: query.text('citation'),
      entityId: query.text('entity_id'),
      conversation: query.text('conversation'),
      file: query.text('file'),
      limit: query.count('limit'),
      foldWork: query.count('fold_work', 1) === 1,
      fromLog: query.count('from_log', 1) === 1,
    }),
} satisfies Partial<Routes>;
