import { isDeepStrictEqual } from 'node:util';
import { ChainVerifier, isObject, REPAIR_EVENT, sealDrafts, ZaxyError } from '@zaxy/eventloom';
import type { Json, JsonObject, LogEvent, SealedEvent } from '@zaxy/eventloom';
import { movesOf, type Move } from '../context/history-indexer.js';
import { nameOf, type Histories, type Occurrence } from './histories.js';
import { parsed } from './lines.js';
import { withMovedReferences, type Place, type Places } from './references.js';

export interface Chain {
  lines: Buffer[];
  /** Where each event is now, in order. */
  places: Map<Occurrence, Place>;
}

/** Fills a third of a payload. */
const MOVES_PER_EVENT = 7000;
const PUBLIC = { sensitivity: 'public', redacted_paths: [] };

const isBlank = (value: Json | undefined): boolean =>
  value === '' || (typeof value === 'object' && value !== null && Object.keys(value).length === 0);

/** What is left of a value once all that was erased from another spelling of it is gone too. */
function common(value: Json, other: Json | undefined): Json {
  if (isBlank(other)) return other as Json;
  if (Array.isArray(value) && Array.isArray(other))
    return value.map((each, at) => common(each, other[at]));
  if (!isObject(value) || !isObject(other)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, common(each, other[key])]),
  );
}

class ChainBuilder implements Chain {
  readonly lines: Buffer[] = [];
  readonly places = new Map<Occurrence, Place>();
  private readonly verifier = new ChainVerifier();
  private readonly recorded = new Map<string, string>();
  private head: SealedEvent | undefined;

  constructor(
    private readonly histories: Histories,
    private readonly session: string,
  ) {}

  /** Keeps the event's line if it fits here, and otherwise seals it again. */
  add(occurrence: Occurrence): void {
    const spellings = occurrence.seals.flatMap((seal) =>
      seal.spellings.map((line) => ({ seal, line, event: parsed(seal, line) })),
    );
    const remainsOf = ({ payload }: LogEvent): JsonObject =>
      spellings.reduce((left, { event }) => common(left, event.payload) as JsonObject, payload);
    const fitting = spellings.findLast(
      ({ event }) =>
        event.seq === this.lines.length + 1 &&
        event.prevHash === (this.head?.hash ?? null) &&
        (spellings.length === 1 || isDeepStrictEqual(event.payload, remainsOf(event))),
    );
    if (fitting) {
      this.places.set(occurrence, this.push(fitting.event, fitting.line));
      return;
    }
    const { seal, event } = spellings[0] as (typeof spellings)[number];
    const numbering = this.histories.numberingOf(seal);
    const placeOf = (found?: Occurrence): Place | undefined => found && this.places.get(found);
    const places: Places = {
      session: this.session,
      cited: (citation) => placeOf(this.histories.cited(citation)),
      numbered: (seq) => placeOf(numbering(seq)),
    };
    const payload = withMovedReferences({ type: event.type, payload: remainsOf(event) }, places);
    this.places.set(occurrence, this.seal({ ...event, payload }, seal.time));
  }

  /** Dated as the event before it, so that two machines that repair one fork write one log. */
  recordMoves(gaps: string[]): void {
    const moves = [...this.places].flatMap(([{ names }, place]) => {
      const current = nameOf(place);
      return names
        .filter((name) => name !== current && this.recorded.get(name) !== current)
        .sort()
        .map((former): Move => [former, current]);
    });
    for (let at = 0; at < Math.max(moves.length, gaps.length); at += MOVES_PER_EVENT) {
      const some = moves.slice(at, at + MOVES_PER_EVENT);
      const payload = {
        former_citations: some.map(([former]) => former),
        citations: some.map(([, current]) => current),
        gaps: gaps.slice(at, at + MOVES_PER_EVENT),
      };
      this.seal(
        { type: REPAIR_EVENT, actor: 'zaxy', thread: this.session, payload, security: null },
        0,
      );
    }
  }

  assertSound(): void {
    const { ok, broken_at_seq: seq, broken_reason: reason } = this.verifier.result();
    if (ok) return;
    const message = `The rejoined log would be broken at event ${seq ?? 0}: ${reason ?? ''}.`;
    throw new ZaxyError('log_damaged', message, {
      remediation: 'Nothing was changed. Restore the log from a backup.',
    });
  }

  private seal(
    event: Pick<LogEvent, 'type' | 'actor' | 'thread' | 'payload' | 'security'>,
    time: number,
  ): Place {
    const draft = { ...event, security: event.security ?? PUBLIC };
    const [sealed] = sealDrafts([draft], this.head, event.thread, time) as [SealedEvent];
    return this.push(sealed, Buffer.from(sealed.line));
  }

  private push(event: SealedEvent, line: Buffer): Place {
    this.verifier.add({ ...event, position: 0 });
    for (const [former, current] of movesOf(event)) this.recorded.set(former, current);
    this.lines.push(line);
    this.head = event;
    return { seq: event.seq, hash: event.hash, type: event.type, line };
  }
}

/** One valid chain that holds each event of every branch once. */
export function rejoin(histories: Histories, session: string): Chain {
  const chain = new ChainBuilder(histories, session);
  for (const occurrence of histories.inOrder()) chain.add(occurrence);
  chain.recordMoves(histories.gaps());
  chain.assertSound();
  return chain;
}
