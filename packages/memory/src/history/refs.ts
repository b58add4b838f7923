import type { Ref } from '@zaxy/checkout';
import { FileLog, invalidRequest, tryParseCitation, tryParseTime } from '@zaxy/eventloom';
import { ZaxyError, type LogEvent } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { clip } from '@zaxy/text';
import { endOf } from '../base/arguments.js';
import { withoutOwnPrefix } from '../context/cited.js';
import type { SessionContext } from '../context/context.js';
import { REF_EVENT, refOf, REFS } from '../context/history-indexer.js';
import { eventsAt } from './entry.js';
import { findCited, resolveCitation } from './resolve-citation.js';

export interface RefOptions {
  /** A ref, a citation, a sequence number or a time. Default: the newest event. */
  target?: string;
  actor?: string;
}

/** A point in history: the last event that was known then, and the time that it was. */
export interface Point {
  /** Undefined before the first event. */
  event: LogEvent | undefined;
  time: number;
  /** Set when a name gave the point. */
  ref?: Ref;
}

const HEAD = 'HEAD';
const SEQ = /^\d{1,15}$/;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@+/-]{0,199}$/u;
/** Where a short name is looked for, as in git. A new one goes under the first. */
const PREFIXES = ['refs/tags/', 'refs/heads/', 'refs/', ''] as const;
/** The log in which the Python tool keeps the refs of all sessions. */
const PYTHON_REFS = '__refs__';

/** The refs of this session, by name. The last one set wins. */
export async function readRefs(context: SessionContext, ledger: Ledger): Promise<Ref[]> {
  const refs: Ref[] = [];
  const python = new FileLog(context.services.settings.eventloomPath, PYTHON_REFS);
  for await (const event of python.read({ onDamage: () => undefined })) {
    const ref = refOf(event);
    if (ref?.session_id === context.id) refs.push(ref);
  }
  const own = REFS.all(ledger.map, '').map((ref) => ({ ...ref, session_id: context.id }));
  const byName = new Map([...refs, ...own].map((ref) => [ref.name, ref]));
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

const recordedAt = (event: LogEvent | undefined): number => tryParseTime(event?.timestamp) ?? 0;

async function lastRecordedBy(
  context: SessionContext,
  ledger: Ledger,
  time: number,
): Promise<LogEvent | undefined> {
  let found: LogEvent | undefined;
  for (let low = 1, high = ledger.upTo; low <= high;) {
    const middle = Math.floor((low + high) / 2);
    const [event] = await eventsAt(context, ledger, [middle]);
    if (event && recordedAt(event) <= time) [found, low] = [event, middle + 1];
    else high = middle - 1;
  }
  return found;
}

async function pointOfRef(context: SessionContext, ref: Ref): Promise<Point> {
  const event = await findCited(context, { seq: ref.target_seq, hashPrefix: ref.target_hash });
  if (event) return { event, time: recordedAt(event), ref };
  throw new ZaxyError('not_found', `${ref.name} points to an event that is not in this log.`, {
    remediation: 'Run `zaxy verify`, or set the ref again.',
  });
}

/** Reads a ref, `HEAD`, a citation, a sequence number or a time. A bare date is that day's end. */
export async function resolvePoint(
  context: SessionContext,
  ledger: Ledger,
  given: string,
): Promise<Point> {
  const text = withoutOwnPrefix(context, given.trim());
  const at = (event: LogEvent | undefined): Point => ({ event, time: recordedAt(event) });
  if (text === HEAD) return at((await eventsAt(context, ledger, [ledger.upTo]))[0]);
  if (text === '0') return at(undefined);
  if (SEQ.test(text)) return at(await resolveCitation(context, `e${text}`));
  if (tryParseCitation(text)) return at(await resolveCitation(context, text));
  if (tryParseTime(text) !== undefined) {
    const time = endOf(text, 'The time') as number;
    return { event: await lastRecordedBy(context, ledger, time), time };
  }
  const refs = await readRefs(context, ledger);
  const [ref] = PREFIXES.flatMap((prefix) => refs.filter(({ name }) => name === prefix + text));
  if (ref) return pointOfRef(context, ref);
  throw new ZaxyError('not_found', `No ref is named ${JSON.stringify(clip(text, 80))}.`, {
    remediation: '`zaxy memory ref` lists them. A citation, a sequence number or a date works too.',
  });
}

function fullName(name: string): string {
  const readsAsPoint =
    name === HEAD || SEQ.test(name) || tryParseCitation(name) || tryParseTime(name) !== undefined;
  if (!NAME.test(name) || /\.\.|\/\/|\/$/.test(name) || readsAsPoint) {
    throw invalidRequest(
      `${JSON.stringify(clip(name, 80))} is not a valid ref name.`,
      'Use up to 200 letters, digits and . _ - /, such as before-migration. HEAD, numbers, citations and dates are reserved.',
    );
  }
  return name.startsWith('refs/') ? name : PREFIXES[0] + name;
}

/** Names a point in history, or moves the name there. */
export async function setRef(
  context: SessionContext,
  name: string,
  { target = HEAD, actor = 'zaxy' }: RefOptions = {},
): Promise<Ref> {
  const full = fullName(name);
  const { event } = await context.read((ledger) => resolvePoint(context, ledger, target));
  if (!event) {
    throw new ZaxyError('not_found', `The session ${context.id} has no event at that point.`, {
      remediation: 'Record something first, or name a later point.',
    });
  }
  const payload = {
    name: full,
    session_id: context.id,
    target_seq: event.seq,
    target_hash: event.hash,
    ref_type: full.startsWith(PREFIXES[0]) ? 'tag' : 'ref',
  };
  const [written] = (await context.write([{ type: REF_EVENT, actor, payload }])) as [LogEvent];
  return refOf(written) as Ref;
}
