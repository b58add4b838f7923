import { ZaxyError } from '@zaxy/eventloom';
import { Database, type SettingReader } from '@zaxy/postgres';
import { SCHEMA } from './schema.js';

export function openDatabase(setting: SettingReader): Database {
  return new Database({
    url: setting('PGGRAPH_DSN') ?? '',
    urlName: 'PGGRAPH_DSN',
    setting,
    schema: SCHEMA,
    unavailableCode: 'backend_unavailable',
  });
}

export function traversalMode(setting: SettingReader): 'sql' | 'extension' {
  const mode = setting('PGGRAPH_TRAVERSAL')?.trim().toLowerCase() || 'sql';
  if (mode === 'sql' || mode === 'extension') return mode;
  throw new ZaxyError('invalid_settings', `PGGRAPH_TRAVERSAL cannot be ${JSON.stringify(mode)}.`, {
    remediation: 'Use sql or extension.',
  });
}
