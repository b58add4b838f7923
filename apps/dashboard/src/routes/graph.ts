import type { Routes } from './query.js';

export const GRAPH_ROUTES = {
  facts: (session, query) =>
    session.recentFacts({ text: query.text('text'), limit: query.count('limit') }),
  neighbourhood: (session, query) =>
    session.neighbourhood({ citation: query.text('citation'), entityId: query.text('entity_id') }),
} satisfies Routes;
