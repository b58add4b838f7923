import { TestSession } from '@zaxy/projection/conformance';
import { onTestFinished } from 'vitest';
import { createStore } from '../src/index.js';

export function openStore(url, more = {}) {
  const settings = { PGGRAPH_DSN: url, ...more };
  const store = createStore({ eventloomPath: '', setting: (name) => settings[name] });
  onTestFinished(() => store.close());
  return store;
}

/** A session of these events, projected into the store. */
export async function projected(store, drafts) {
  const session = await TestSession.create();
  onTestFinished(() => session.remove());
  await session.record(...drafts);
  await session.project(store);
  return session;
}
