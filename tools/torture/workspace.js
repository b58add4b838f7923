import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const SESSION = 'torture';
export const TOPICS = ['billing', 'caching', 'hosting', 'logging', 'search', 'testing'];

/** Each write holds one word of this shape, which no other write holds. */
export const MARKERS = /zq\d+x\d+q/g;
export const markerOf = (life, count) => `zq${life}x${count}q`;

export const logPath = (folder) => join(folder, `${SESSION}.jsonl`);

export function memoryOptions(folder, backend) {
  const settings = {
    EVENTLOOM_PATH: folder,
    EVENTLOOM_THREAD: SESSION,
    PROJECTION_BACKEND: backend,
  };
  return { cwd: join(folder, '..'), env: {}, settings };
}

/** The whole lines of the log, read without the product. */
export function readLog(folder) {
  const text = existsSync(logPath(folder)) ? readFileSync(logPath(folder), 'utf8') : '';
  return text.split('\n').slice(0, -1);
}

function entriesIn(folder) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    // Workers rename and remove folders meanwhile, which would end a recursive listing.
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}

export function filesIn(folder) {
  return entriesIn(folder)
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : path;
    })
    .sort();
}
