import { Memory } from '../src/index.js';
import { scratchDir } from '@zaxy/tools/testing';
import { onTestFinished } from 'vitest';

/** A session in a new workspace, or in `cwd`, with short ways to write to it. */
export async function openSession({ cwd = scratchDir(), settings = {}, ...options } = {}) {
  const memory = new Memory({
    cwd,
    env: {},
    ...options,
    settings: { PROJECTION_BACKEND: 'builtin', EVENTLOOM_THREAD: 'shop', ...settings },
  });
  onTestFinished(() => memory.close());
  const session = await memory.session();
  const add = (type, payload, actor = 'user') => session.append({ type, actor, payload });
  return {
    cwd,
    memory,
    session,
    add,
    decide: (decision, rest = {}, actor = 'user') =>
      add('decision.made', { decision, ...rest }, actor),
    say: (content, conversation = 'chat', rest = {}) =>
      add('transcript.turn', { source: 'test', role: 'user', content, conversation, ...rest }),
  };
}
