import { joinOn, type Host, type TranscriptFolder } from '../../host.js';
import { textOf, tryParseObject } from '../../input/values.js';
import type { HistoryDatabase } from '../database.js';
import { openclawHome } from './config.js';
import { OPENCLAW } from './transcript.js';

/** Each of its agents has a database. */
export function openclawFolders(host: Host): TranscriptFolder[] {
  const mayBelong = (path: string): boolean =>
    /^[^/\\]+(?:[/\\]agent(?:[/\\]openclaw-agent\.sqlite)?)?$/.test(path);
  return [{ path: joinOn(host, openclawHome(host), 'agents'), mayBelong, extensions: ['.sqlite'] }];
}

export const openclawDatabase: HistoryDatabase = {
  conversations: `SELECT session_id AS id, event_json ->> 'cwd' AS cwd, created_at AS began
    FROM transcript_events WHERE seq = 0 AND cwd IS NOT NULL`,
  stamp: 'SELECT count(*) || max(created_at) AS stamp FROM transcript_events WHERE session_id = ?',
  async *records(query, id) {
    const { decompress } = await import('fzstd');
    const rows = query('SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq', id);
    for (const { event_json: json, event_zstd: packed } of rows) {
      const text = packed instanceof Uint8Array ? Buffer.from(decompress(packed)).toString() : json;
      const record = tryParseObject(textOf(text) ?? '');
      if (record) yield record.type === 'session' ? { ...record, client: OPENCLAW } : record;
    }
  },
};
