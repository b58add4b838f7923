import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { RecordFormat } from '../contract.js';
import { ListReader } from '../input/lists.js';
import { labelOf, listOf, objectsOf, textOf, timeOf } from '../input/values.js';
import { factDrafts, relationDrafts } from './fact.js';

const SOURCE = 'mem0';
/** A machine's description has an `id` and a `memory` too. */
const MARKS = ['user_id', 'agent_id', 'run_id', 'hash', 'created_at', 'createdAt', 'userId'];
/** OpenMemory, mem0's own server, also exports what the user has put away. */
const STATES = /^(?:active|paused|archived|deleted)$/;
/** A shorter id may repeat between users. */
const MIN_UNIQUE_ID_LENGTH = 16;

function isMemory(record: JsonObject): boolean {
  const { id, memory, content, state } = record;
  const isOpenMemory = typeof content === 'string' && STATES.test(textOf(state) ?? '');
  const hasText = typeof memory === 'string' || (isOpenMemory && 'metadata' in record);
  return id !== undefined && hasText && MARKS.some((field) => field in record);
}

function readMemory(record: JsonObject): EventDraft[] | string {
  const [id, text] = [labelOf(record.id), record.memory ?? record.content];
  if (typeof text !== 'string') return 'memory is not text';
  if ((record.state ?? 'active') !== 'active') return [];
  // The SDK for Node spells these in camel case.
  const date = record.updated_at || record.updatedAt || record.created_at || record.createdAt;
  const end = record.expiration_date;
  const unclear = [date, end].find((each) => each && !timeOf(each));
  if (unclear)
    return `${JSON.stringify(unclear).slice(0, 60)} is not a clear date: write it as 2026-03-14T09:30:00Z`;
  // OpenMemory's `user_id` is a row's key, which tells a reader nothing.
  const user = record.memory === undefined ? undefined : labelOf(record.user_id ?? record.userId);
  const scope = user && id && id.length < MIN_UNIQUE_ID_LENGTH ? `${user}:` : '';
  return factDrafts(SOURCE, {
    text,
    key: id && `${SOURCE}:${scope}${id}`,
    user,
    observed_at: timeOf(date),
    expires_at: timeOf(end),
  });
}

function readRelation(record: JsonObject): EventDraft[] | string {
  const parts = [record.source, record.relationship, record.target ?? record.destination];
  return (
    relationDrafts(SOURCE, parts.map(labelOf)) ?? 'a relation needs source, relationship and target'
  );
}

class Mem0Reader extends ListReader {
  read(record: JsonObject): EventDraft[] | string {
    const [list, { relations }] = [record.results ?? record.memories, record];
    if (!Array.isArray(list)) return readMemory(record);
    return [
      ...this.readEach('memory', list, readMemory),
      ...this.readEach('relation', listOf(relations), readRelation),
    ];
  }
}

/** What mem0's `get_all` returns, its memories one by one, or OpenMemory's export. */
export const mem0Format: RecordFormat = {
  name: SOURCE,
  recognises: (record) =>
    isMemory(record) || objectsOf(record.results ?? record.memories).some(isMemory),
  reader: () => new Mem0Reader(),
};
