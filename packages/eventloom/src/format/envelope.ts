import { isObject, type JsonObject, type LogEvent, type Security } from '../event.js';
import { parseWithNumbers } from './json-tokens.js';

const ZAXY_ID = /^evt_zaxy_(\d{12})_/;
const HASH = /^[0-9a-f]{64}$/;
export const V1_SECURITY_KEY = '__zaxy_security';

/** An event as its line states it. Lines of the Eventloom runtime state no sequence number. */
export type ParsedLine = Omit<LogEvent, 'seq' | 'position'> & { seq: number | undefined };

function bareHash(value: unknown): string | null {
  return typeof value === 'string' ? value.replace(/^sha256:/, '') : null;
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    if (!/NaN|Infinity/.test(line)) throw error;
    return parseWithNumbers(line, (token) => (Number.isFinite(+token) ? +token : null));
  }
}

function readSecurity(value: unknown): Security | null {
  if (!isObject(value) || typeof value.sensitivity !== 'string') return null;
  const paths = Array.isArray(value.redacted_paths) ? value.redacted_paths : [];
  return {
    sensitivity: value.sensitivity,
    redacted_paths: paths.filter((path) => typeof path === 'string'),
  };
}

function fromV1(raw: JsonObject, integrity: JsonObject): Record<string, unknown> {
  const { [V1_SECURITY_KEY]: security, ...payload } = isObject(raw.payload) ? raw.payload : {};
  const stated = typeof raw.id === 'string' ? ZAXY_ID.exec(raw.id)?.[1] : undefined;
  return {
    seq: stated === undefined ? undefined : Number(stated),
    timestamp: raw.timestamp,
    type: raw.type,
    actor: raw.actorId,
    thread: raw.threadId,
    payload,
    security,
    prev_hash: integrity.previousHash,
    hash: integrity.hash,
  };
}

/** Reads a line in any known envelope. Returns the reason when it is not an event. */
export function parseLine(line: string): ParsedLine | string {
  let raw: unknown;
  try {
    raw = parseJson(line);
  } catch {
    return 'the line is not JSON';
  }
  if (!isObject(raw)) return 'the line is not a JSON object';

  const fields = isObject(raw.integrity) ? fromV1(raw, raw.integrity) : raw;
  const { seq, timestamp, type, actor, thread = 'default', payload = {} } = fields;
  const hash = bareHash(fields.hash);
  if (hash === null || !HASH.test(hash)) return 'the line has no hash';
  if (typeof type !== 'string' || typeof actor !== 'string' || typeof timestamp !== 'string') {
    return 'the line lacks its type, actor or timestamp';
  }
  if (!isObject(payload) || typeof thread !== 'string') return 'the payload or thread is malformed';
  const numbered = typeof seq === 'number' && Number.isSafeInteger(seq) && seq > 0;
  if (!numbered && fields === raw) return 'the line has no sequence number';
  return {
    seq: numbered ? seq : undefined,
    timestamp,
    type,
    actor,
    thread,
    payload,
    security: readSecurity(fields.security),
    prevHash: bareHash(fields.prev_hash),
    hash,
    line,
  };
}

/** Completes a parsed line; `impliedSeq` serves when the line states none. */
export function placeLine(parsed: ParsedLine, impliedSeq: number, position: number): LogEvent {
  return Object.assign(parsed, { seq: parsed.seq ?? impliedSeq, position });
}
