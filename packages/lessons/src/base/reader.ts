import type { EventLog, LogEvent } from '@zaxy/eventloom';
import type { Fact, Ledger, Passage } from '@zaxy/projection';
import { stillHolds } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import type { RecordList } from '@zaxy/segments';

/** An event that may be shown as the user's own history. */
export interface Standing {
  event: LogEvent;
  passage: Passage;
  fact: Fact | undefined;
  validFrom: number;
  validTo: null;
}

/** Reads what may teach: not what came with a clone, was undone or retired, or fails its seal. */
export class Reader {
  readonly table: PassageTable;

  constructor(
    private readonly log: EventLog,
    readonly ledger: Ledger,
    readonly at: number,
  ) {
    this.table = PassageTable.of(ledger);
  }

  /** What can be told without the log. */
  counts(seq: number): boolean {
    const { ledger } = this;
    return seq > 0 && seq <= ledger.upTo && !ledger.untrusted(seq) && !ledger.isUndone(seq);
  }

  /** The newest records of a list, which bound the cost whatever the log's size. */
  newest<T extends { seq: number }>(list: RecordList<T>, most: number, key = ''): T[] {
    const records: T[] = [];
    for (const record of list.newestFirst(this.ledger.map, key))
      if (this.counts(record.seq) && records.push(record) === most) break;
    return records;
  }

  /** Unchecked: to look through, and never to show. */
  async peek(seqs: readonly number[]): Promise<LogEvent[]> {
    const places = seqs.filter((seq) => this.counts(seq)).map((seq) => this.table.locate(seq));
    return (await this.log.get(places)).filter((event) => event !== undefined);
  }

  async read(seqs: readonly number[]): Promise<Standing[]> {
    return (await this.peek(seqs)).flatMap((event) => {
      const lifetime = this.ledger.lifetime(event);
      const { passage, fact, validFrom } = lifetime;
      const stands = passage && stillHolds(lifetime, this.at) && this.ledger.isIntact(event);
      return stands ? { event, passage, fact, validFrom, validTo: null } : [];
    });
  }

  async one(seq: number): Promise<Standing | undefined> {
    return (await this.read([seq]))[0];
  }
}
