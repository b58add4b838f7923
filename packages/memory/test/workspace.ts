import { scratchDir } from '@zaxy/tools/testing';
import { onTestFinished } from 'vitest';
import { Memory } from '../src/index.js';

/** A memory on the built-in store, in a new folder unless `cwd` is given. It closes with the test. */
export async function openWorkspace({ cwd = scratchDir('shop'), settings = {}, ...options } = {}) {
  const memory = new Memory({
    cwd,
    settings: { PROJECTION_BACKEND: 'builtin', ...settings },
    ...options,
  });
  onTestFinished(() => memory.close());
  const session = await memory.session();
  const append = (type, payload, actor = 'user') => session.append({ type, actor, payload });
  return {
    cwd,
    memory,
    session,
    append,
    say: (content, more = {}) =>
      append('transcript.turn', { source: 'chat', role: 'user', content, ...more }),
    decide: (decision, more = {}, actor = 'user') =>
      append('decision.made', { decision, ...more }, actor),
    contents: async (query, queryOptions) =>
      (await session.query(query, queryOptions)).items.map(({ content }) => content),
  };
}

/** The same, in the session `shop` unless the settings name another. */
export function openSession({ settings = {}, ...options } = {}) {
  return openWorkspace({ ...options, settings: { EVENTLOOM_THREAD: 'shop', ...settings } });
}
