import { shortCitation, type EventLog, type LogEvent } from '@zaxy/eventloom';
import { holdsAt, type Fact, type Ledger } from '@zaxy/projection';
import { stillHolds } from '@zaxy/projection/internal';
import type { Hit } from '../contracts.js';
import { ROLE_CODES } from '../passages/columns.js';
import type { PassageTable } from '../passages/table.js';
import type { QuestionCoverage } from './question-coverage.js';
import type { Ranked, Ranking } from './rank.js';

/** Support is worked out only for the few matches that are read. */
type Judged = Ranked & Pick<Hit, 'support'>;

const MAX_SUCCESSIONS = 32;

export interface Reading {
  log: EventLog;
  ledger: Ledger;
  table: PassageTable;
  coverage: QuestionCoverage;
  /** The time at which facts must hold. */
  at: number;
  /** Turns from after this time are left out. */
  latest: number;
}

/** A match that no longer holds. */
export interface Retired {
  fact: Fact;
  successor: Fact | undefined;
}

export interface CurrentHits {
  hits: Hit[];
  retired: Retired[];
  supersededExcluded: number;
  warnings: string[];
}

/** The fact that holds in place of one that no longer does. */
export function successorOf(fact: Fact, ledger: Ledger, at: number): Fact | undefined {
  let last: Fact | undefined = fact;
  for (let step = 0; last && last.validFrom <= at && step < MAX_SUCCESSIONS; step++) {
    const holding = ledger.holding(last.entity, at);
    if (holding) return holding;
    last = last.supersededBy === null ? undefined : ledger.fact(last.supersededBy);
  }
  return undefined;
}

/** A turn that a hook and a transcript both delivered, or that two importers raced to store. */
function isRepeat({ event, passage }: Hit, shown: readonly Hit[]): boolean {
  const { record_id: id, provisional } = event.payload;
  return shown.some((other) => {
    if (other.passage.text !== passage.text || other.passage.conversation !== passage.conversation)
      return false;
    return (
      provisional !== other.event.payload.provisional ||
      (id !== undefined && id === other.event.payload.record_id)
    );
  });
}

/** Walks down a ranking and keeps what holds. The ledger decides, whichever lane found a match. */
class Collector {
  readonly result: CurrentHits = { hits: [], retired: [], supersededExcluded: 0, warnings: [] };
  private readonly taken = new Map<number, Judged>();

  constructor(private readonly reading: Reading) {}

  /** A question often uses the words of an old decision; its replacement takes its rank. */
  holding(match: Ranked): Judged | undefined {
    const { ledger, at } = this.reading;
    const fact = this.factOf(match.seq);
    let current = { ...match, support: this.reading.coverage.of(match.seq) };
    if (fact && !holdsAt(fact, at)) {
      const successor = successorOf(fact, ledger, at);
      if (fact.validFrom <= at) {
        this.result.supersededExcluded++;
        this.result.retired.push({ fact, successor });
      }
      const seq = successor?.seq;
      if (seq === undefined) return undefined;
      current = { ...current, seq, lanes: ['traversal'], signals: { replacesMatch: match.score } };
    }
    const earlier = this.taken.get(current.seq);
    if (!earlier) return this.taken.set(current.seq, current).get(current.seq);
    earlier.support = Math.max(earlier.support, current.support);
    earlier.lanes.push(...current.lanes.filter((lane) => !earlier.lanes.includes(lane)));
    return undefined;
  }

  /** A turn asserts none, and looking it up is not free. */
  private factOf(seq: number): Fact | undefined {
    const { ledger, table } = this.reading;
    return (table.columns.role[seq] ?? 0) <= ROLE_CODES.assistant ? undefined : ledger.fact(seq);
  }

  add({ seq, ...rating }: Judged, event: LogEvent | undefined): void {
    const { ledger, at, latest } = this.reading;
    if (!event || !ledger.isIntact(event)) {
      const name = event ? shortCitation(event) : `e${seq}`;
      this.result.warnings = [
        `${name} does not match its hash and was left out. Run \`zaxy verify\`.`,
      ];
      return;
    }
    const lifetime = ledger.lifetime(event);
    const { passage, fact, validFrom, validTo } = lifetime;
    if (!passage || validFrom > latest) return;
    const hit = { ...rating, event, passage, fact, validFrom, validTo };
    if (!stillHolds(lifetime, at)) this.result.supersededExcluded++;
    else if (!isRepeat(hit, this.result.hits)) this.result.hits.push(hit);
  }
}

export async function readCurrent(
  { seqs, explain }: Ranking,
  limit: number,
  reading: Reading,
): Promise<CurrentHits> {
  const collector = new Collector(reading);
  const { hits } = collector.result;
  for (let next = 0; next < seqs.length && hits.length < limit;) {
    const batch: Judged[] = [];
    for (; next < seqs.length && hits.length + batch.length < limit; next++) {
      const current = collector.holding(explain(seqs[next] ?? 0));
      if (current) batch.push(current);
    }
    const events = await reading.log.get(batch.map(({ seq }) => reading.table.locate(seq)));
    batch.forEach((match, index) => collector.add(match, events[index]));
  }
  return collector.result;
}
