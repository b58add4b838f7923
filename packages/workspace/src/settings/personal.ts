import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { PERSONAL } from '@zaxy/eventloom';
import { MEMORY_FOLDER } from '../util/paths.js';
import { personalRoot } from '../util/zaxy-home.js';

type Values = Readonly<Record<string, string | undefined>>;

/** Settings that say where one project's memory is kept, or where its text is sent. */
const FOR_ONE_PROJECT =
  /^(?:EVENTLOOM_|PROJECTION_|EMBEDD|RERANKER_|PATHLIGHT_|ZAXY_(?:NAMESPACE|DOMAIN|ENV)$)/;

export const PERSONAL_SETTINGS = { EVENTLOOM_THREAD: PERSONAL, PROJECTION_BACKEND: 'builtin' };

/** What may be carried over from one workspace to another. */
export function withoutProjectSettings(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => !FOR_ONE_PROJECT.test(name)));
}

/** It costs one `stat`. */
export function hasPersonalMemory(): boolean {
  return existsSync(join(personalRoot(), MEMORY_FOLDER, `${PERSONAL}.jsonl`));
}
