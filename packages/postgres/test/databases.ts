import { onTestFinished } from 'vitest';
import { Database } from '../src/database.js';

export const FIRST = 'CREATE TABLE things (n integer)';

export function open(url, { settings = {}, migrations = [FIRST], deadlineMs } = {}) {
  const database = new Database({
    url,
    urlName: 'THE_URL',
    setting: (name) => settings[name],
    schema: { component: 'things', migrations },
    unavailableCode: 'backend_unavailable',
    deadlineMs,
  });
  onTestFinished(() => database.close());
  return database;
}

export const failureOf = (database) => database.query('SELECT 1').catch((error) => error);
