import type { GrowingSource } from '@zaxy/capture';
import { clientOf, type ClientId, type HistoryDatabase, type Query } from '@zaxy/capture/internal';
import { messageOf, ZaxyError } from '@zaxy/eventloom';

/** One of the conversations in a client's SQLite file. */
export interface StoredConversation {
  client: ClientId;
  file: string;
  id: string;
}

interface Database {
  prepare(sql: string): { all(...values: string[]): Record<string, unknown>[] };
  exec(sql: string): void;
  close(): void;
}

interface Sqlite {
  DatabaseSync: new (path: string, options: { readOnly: true }) => Database;
}

const BUSY_WAIT_MS = 2000;
const CHUNK_BYTES = 1 << 20;

/** Reads a history without changing it, while its client may be writing. */
export async function readDatabase<T>(
  client: ClientId,
  file: string,
  read: (query: Query, layout: HistoryDatabase) => T | Promise<T>,
): Promise<T> {
  const { title, transcripts } = clientOf(client);
  const sqlite = process.getBuiltinModule('node:sqlite') as Sqlite | undefined;
  if (!sqlite)
    throw new ZaxyError(
      'unreadable_file',
      `${title} keeps its past conversations in SQLite, which Node ${process.versions.node} cannot read.`,
      { remediation: 'To import them, run `zaxy init --import` with Node 22.13 or newer.' },
    );
  let database: Database | undefined;
  try {
    const opened = (database = new sqlite.DatabaseSync(file, { readOnly: true }));
    opened.exec(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
    const query: Query = (sql, ...values) => opened.prepare(sql).all(...values);
    return await read(query, transcripts?.database as HistoryDatabase);
  } catch (cause) {
    throw new ZaxyError('unreadable_file', `Cannot read ${file}: ${messageOf(cause)}.`, {
      remediation: `Check that ${title} can still open it. If so, a newer Zaxy may know its layout.`,
      cause,
    });
  } finally {
    database?.close();
  }
}

/** The conversation as a transcript in JSON Lines. */
export function databaseSource({ client, file, id }: StoredConversation): GrowingSource {
  let whole: Promise<Buffer> | undefined;
  const load = (): Promise<Buffer> =>
    readDatabase(client, file, async (query, layout) => {
      const lines: Buffer[] = [];
      for await (const record of layout.records(query, id))
        lines.push(Buffer.from(`${JSON.stringify(record)}\n`));
      return Buffer.concat(lines);
    });
  return {
    name: id,
    async *open(start = 0) {
      const bytes = await (whole ??= load());
      for (let at = start; at < bytes.length; at += CHUNK_BYTES)
        yield bytes.subarray(at, at + CHUNK_BYTES);
    },
  };
}
