import { invalidRequest, ZaxyError } from './errors.js';
import { isObject, type Json, type JsonObject, type LogEvent } from './event.js';
import { findValues } from './format/json-tokens.js';
import type { PreparedDraft } from './format/seal.js';
import { sha256 } from './format/sha256.js';
import { MAX_PAYLOAD_BYTES } from './limits.js';

export const ERASURE_EVENT = 'memory.erased';

export type PayloadPath = (string | number)[];

export interface ErasureTarget {
  seq: number;
  /** The event that is meant. If the log has another at `seq` by now, nothing is erased. */
  hash?: string;
  /** The strings, arrays or objects to blank, by their path in the payload. Default: all of it. */
  paths?: PayloadPath[];
}

export interface ErasureRequest {
  actor: string;
  targets: ErasureTarget[];
  /** Further payload fields for the erasure event. They must hold none of the erased content. */
  details?: JsonObject;
}

/** Bytes `[start, end)` of a line become the empty value, padded with spaces. */
type Blank = [start: number, end: number, empty: string];

/** What an erasure event states about one line. */
export interface Voucher {
  seq: number;
  hash: string;
  blanks: Blank[];
  /** SHA-256 of the line once it is blanked. */
  remains: string;
}

const EMPTY_VALUES = ['""', '{}', '[]'];

/** Idempotent, and right even for a line that a crash left half overwritten. */
function applyBlanks(line: Buffer, blanks: readonly Blank[]): Buffer {
  const remains = Buffer.from(line);
  for (const [start, end, empty] of blanks) {
    if (end <= remains.length) remains.fill(' ', start, end).write(empty, start);
  }
  return remains;
}

function blanksFor(line: string, paths: readonly PayloadPath[]): Blank[] {
  const spans = findValues(
    line,
    paths.map((path) => ['payload', ...path]),
  );
  const blanks: Blank[] = [];
  let [covered, coveredBytes] = [0, 0];
  for (const { start, end } of spans) {
    const empty = EMPTY_VALUES.find((value) => value[0] === line[start]);
    if (!empty) continue;
    const startByte = coveredBytes + Buffer.byteLength(line.slice(covered, start));
    [covered, coveredBytes] = [end, startByte + Buffer.byteLength(line.slice(start, end))];
    blanks.push([startByte, coveredBytes, empty]);
  }
  return blanks;
}

/** The erasure event for a request. `events` holds each target's event as it stands now. */
export function planErasure(
  { actor, targets, details }: ErasureRequest,
  events: readonly (LogEvent | undefined)[],
): PreparedDraft {
  if (targets.length === 0 || new Set(targets.map(({ seq }) => seq)).size < targets.length) {
    throw invalidRequest('An erasure needs distinct targets.', 'Name each event once.');
  }
  const vouchers = targets.map(({ seq, hash, paths = [[]] }, index) => {
    const event = events[index];
    if (!event) {
      throw new ZaxyError('not_found', `The log has no event ${seq}.`, {
        remediation: 'Find the citation with `zaxy memory log`.',
      });
    }
    if ((hash ?? event.hash) !== event.hash) {
      throw new ZaxyError('log_diverged', `Event ${seq} is not the one that was to be erased.`, {
        remediation: 'The log has changed or is forked. Run `zaxy verify`, then forget again.',
      });
    }
    if (event.type === ERASURE_EVENT) {
      throw invalidRequest(
        `Event ${seq} only records an earlier erasure, so it has no content to erase.`,
        'Leave it out.',
      );
    }
    const blanks = blanksFor(event.line, paths);
    const remains = sha256(applyBlanks(Buffer.from(event.line), blanks));
    return { seq, hash: event.hash, blanks, remains };
  });
  const payload = { ...details, targets: vouchers };
  if (Buffer.byteLength(JSON.stringify(payload)) > MAX_PAYLOAD_BYTES) {
    throw new ZaxyError('limit_exceeded', 'There are too many events for one erasure.', {
      remediation: 'Erase at most 2,000 events at a time.',
    });
  }
  const security = { sensitivity: 'public', redacted_paths: [] };
  return { type: ERASURE_EVENT, actor, payload, security };
}

function isBlank(value: Json): boolean {
  if (!Array.isArray(value)) return false;
  const [start, end, empty] = value;
  if (typeof start !== 'number' || typeof end !== 'number') return false;
  const inOrder = Number.isInteger(start) && Number.isInteger(end) && 0 < start && start + 1 < end;
  return inOrder && EMPTY_VALUES.includes(empty as string);
}

function isVoucher(value: Json): value is Json & Voucher {
  if (!isObject(value) || !Array.isArray(value.blanks) || !value.blanks.every(isBlank))
    return false;
  const { seq, hash, remains } = value;
  return Number.isInteger(seq) && typeof hash === 'string' && typeof remains === 'string';
}

/** The vouchers of an erasure event; none for any other event. */
export function vouchersOf(event: Pick<LogEvent, 'seq' | 'type' | 'payload'>): Voucher[] {
  if (event.type !== ERASURE_EVENT || !Array.isArray(event.payload.targets)) return [];
  return event.payload.targets.filter(isVoucher).filter(({ seq }) => seq > 0 && seq < event.seq);
}

/** The bytes to store in place of `line`, or undefined when the voucher does not describe it. */
export function remainsOf(line: Buffer, voucher: Voucher): Buffer | undefined {
  const remains = applyBlanks(line, voucher.blanks);
  return sha256(remains) === voucher.remains ? remains : undefined;
}
