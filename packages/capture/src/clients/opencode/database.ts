import type { JsonObject } from '@zaxy/eventloom';
import { textOf, tryParseObject } from '../../input/values.js';
import type { HistoryDatabase } from '../database.js';

const fieldsOf = ({ id, data }: Record<string, unknown>): JsonObject => ({
  ...tryParseObject(textOf(data) ?? ''),
  id: textOf(id) ?? '',
});

export const opencodeDatabase: HistoryDatabase = {
  conversations: 'SELECT id, directory AS cwd, time_created AS began FROM session',
  stamp: 'SELECT count(*) || max(time_updated) AS stamp FROM part WHERE session_id = ?',
  *records(query, id): Iterable<JsonObject> {
    const [session] = query('SELECT directory, parent_id FROM session WHERE id = ?', id);
    const [directory = '', parentID = ''] = [session?.directory, session?.parent_id].map(textOf);
    yield { info: { id, directory, parentID } };
    const messages = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
    for (const message of query(messages, id)) {
      const parts = query(
        'SELECT id, data FROM part WHERE message_id = ? ORDER BY id',
        String(message.id),
      );
      yield { info: fieldsOf(message), parts: parts.map(fieldsOf) };
    }
  },
};
