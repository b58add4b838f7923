import { isObject, MAX_PAYLOAD_BYTES, sha256, tryParseTime } from '@zaxy/eventloom';
import type { JsonObject, PayloadPath } from '@zaxy/eventloom';
import { parseJson, refusal } from './refusal.js';

/** What a record says. */
export interface Content {
  type: string;
  actor: string;
  recorded_at: string;
  payload: JsonObject;
  /** The records that the payload pointed to by their numbers. */
  cites?: string[];
  /** Whether it rested on quotes, which stay at home. */
  quoted?: true;
  /** Keeps erased content from being guessed by its digest. */
  salt?: string;
}

/** Asks the author of a record to erase it, or these paths of its payload. */
export interface Request {
  record: string;
  paths?: PayloadPath[];
  /** As a record's. */
  proof?: string;
}

/** One line of a replica's chain. */
export interface SyncRecord {
  /** Its identity in every replica. */
  hash: string;
  /** The records that it replaces or retires, and when. */
  ends?: [target: string, at: string, by?: string][];
  requests?: Request[];
  content?: Content;
  /** Set once the content is gone or has blanks: why, and the digest that it had. */
  withdrawn?: 'erased' | 'private';
  digest?: string;
  /** With no content left: shows that the replica has the event that the record was made from. */
  proof?: string;
}

/** Leaves room in a payload for its origin, and for masks that are longer than their secrets. */
export const MAX_RECORD_BYTES = MAX_PAYLOAD_BYTES - (64 << 10);
export const MAX_LISTED = 500;
/** Well past what a log takes, and well short of what overflows the stack. */
const MAX_DEPTH = 200;

const isHash = (value: unknown): boolean =>
  typeof value === 'string' && /^[\da-f]{32}$/.test(value);
const isTime = (value: unknown): boolean =>
  typeof value === 'string' && value.length <= 40 && tryParseTime(value) !== undefined;
const isLabel = (value: unknown): boolean =>
  typeof value === 'string' && /^(?=.*\S)\P{Cc}{1,256}$/su.test(value);
const isListOf = (value: unknown, fits: (item: unknown) => boolean, most = MAX_LISTED): boolean =>
  value === undefined || (Array.isArray(value) && value.length <= most && value.every(fits));

const isEnd = (end: unknown): boolean =>
  Array.isArray(end) && isHash(end[0]) && isTime(end[1]) && isListOf(end.slice(2), isHash, 1);
const isPath = (path: unknown): boolean =>
  isListOf(path, (key) => typeof key === 'string' || typeof key === 'number');
const isRequest = (request: unknown): boolean =>
  isObject(request) && isHash(request.record) && isListOf(request.paths, isPath);

function isContent(content: unknown): boolean {
  if (!isObject(content)) return content === undefined;
  const { type, actor, recorded_at: recordedAt, payload, cites } = content;
  const isWhole = isLabel(type) && isLabel(actor) && isTime(recordedAt) && isObject(payload);
  return isWhole && isListOf(cites, isHash, Infinity);
}

function isRecord(value: unknown): value is SyncRecord {
  if (!isObject(value) || !isHash(value.hash) || !isContent(value.content)) return false;
  const { withdrawn, digest } = value;
  const isWithdrawn = withdrawn === 'erased' || withdrawn === 'private';
  const hasDigest = isWithdrawn ? typeof digest === 'string' : (withdrawn ?? digest) === undefined;
  return hasDigest && isListOf(value.ends, isEnd) && isListOf(value.requests, isRequest);
}

const isShallow = (value: unknown, levels: number): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (levels > 0 && Object.values(value).every((each) => isShallow(each, levels - 1)));

export function parseRecords(chunk: Buffer, name: string): SyncRecord[] {
  const lines = chunk.toString().split('\n').slice(0, -1);
  return lines.map((line, at) => {
    const where = `line ${at + 1} of ${name}`;
    if (Buffer.byteLength(line) > MAX_PAYLOAD_BYTES) throw refusal(`is too large at ${where}`);
    const record = parseJson(line, where);
    if (!isShallow(record, MAX_DEPTH)) throw refusal(`nests too deeply at ${where}`);
    if (!isRecord(record)) throw refusal(`is damaged: ${where} is not a record`);
    return record;
  });
}

const proofOf = (eventHash: string): string => sha256(`zaxy record ${eventHash}`);
const hashOf = (proof: string): string => sha256(proof).slice(0, 32);

/** Two copies of a log make the same record of an event, which is then stored once. */
export const recordHash = (eventHash: string): string => hashOf(proofOf(eventHash));

export const isProofOf = ({ record, proof }: Request): boolean =>
  typeof proof === 'string' && hashOf(proof) === record;

/** None for an event that was received, or that a repair has sealed again. */
export const proofFor = (record: string, eventHash: string): string | undefined =>
  recordHash(eventHash) === record ? proofOf(eventHash) : undefined;

export const lineOf = (record: SyncRecord): string => `${JSON.stringify(record)}\n`;

const digestOf = ({ digest, content }: SyncRecord): string =>
  digest ?? sha256(JSON.stringify(content ?? null));

/** The chain's hash after a record. Withdrawing the content does not change it. */
export function nextLink(link: string, record: SyncRecord): string {
  return sha256(
    JSON.stringify([link, record.hash, record.ends, record.requests, digestOf(record)]),
  );
}

/** The record with no content, or with what an erasure left of its payload. */
export function withdrawn(
  record: SyncRecord,
  why: NonNullable<SyncRecord['withdrawn']>,
  { payload, eventHash }: { payload?: JsonObject; eventHash: string },
): SyncRecord {
  const content = record.content && payload && { ...record.content, payload, salt: undefined };
  const proof = content ? undefined : proofFor(record.hash, eventHash);
  return { ...record, content, withdrawn: why, digest: digestOf(record), proof };
}
