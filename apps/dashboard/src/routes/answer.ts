import type { Memory } from '@zaxy/memory';
import type { Answers, Routes } from './answers.js';
import { BROWSE_ROUTES } from './browse.js';
import { GRAPH_ROUTES } from './graph.js';
import { HISTORY_ROUTES } from './history.js';
import { PLAYGROUND_ROUTES } from './playground.js';
import { Query } from './query.js';
import { STATE_ROUTES } from './state.js';

const ROUTES: Routes = {
  ...STATE_ROUTES,
  ...BROWSE_ROUTES,
  ...HISTORY_ROUTES,
  ...GRAPH_ROUTES,
  ...PLAYGROUND_ROUTES,
};

/** Undefined when no route has the name. */
export async function answer(
  memory: Memory,
  name: string,
  values: URLSearchParams,
): Promise<Answers[keyof Answers] | undefined> {
  if (!Object.hasOwn(ROUTES, name)) return undefined;
  const query = new Query(values);
  const session = await memory.session(query.text('session_id'));
  return ROUTES[name as keyof Answers](session, query, memory);
}
