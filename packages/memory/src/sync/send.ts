import { BARE_EVENT } from '@zaxy/projection/internal';
import { OwnChain, type Link, type Scan } from '@zaxy/sync';
import type { SessionContext } from '../context/context.js';
import type { Unnamed } from './incoming.js';
import { findOutgoing, namings, type Leaving } from './outgoing.js';
import { noteWitness } from './receive.js';
import type { Departures } from './result.js';
import { findGains, isEmpty } from './scan.js';
import { toListed } from './standing.js';

/** What a replica would publish now. */
export class Departure {
  private constructor(
    private readonly context: SessionContext,
    private readonly link: Link,
    private readonly all: boolean,
    private readonly scan: Scan | undefined,
    private readonly found?: {
      chain: OwnChain;
      records: Leaving[];
      withdrawals: number;
      warnings: string[];
    },
  ) {}

  static async of(context: SessionContext, link: Link, all: boolean): Promise<Departure> {
    const gains = await findGains(context, link.progress.scan, all);
    if (isEmpty(gains)) return new Departure(context, link, all, gains.scan);
    const { records, revisions, warnings } = await findOutgoing(
      context,
      gains,
      link.replica.id,
      all,
    );
    const [chain, published] = [await OwnChain.of(link), new Set<string>()];
    const withdrawals =
      gains.after === 0 || revisions.size > 0
        ? await chain.draft.revise((record) => {
            published.add(record.hash);
            return revisions.get(record.hash)?.(record) ?? record;
          })
        : 0;
    const fresh = records.filter(({ record }) => !published.has(record.hash));
    return new Departure(context, link, all, gains.scan, {
      chain,
      records: fresh,
      withdrawals,
      warnings,
    });
  }

  /** The own events that would be published, and that the log has not named yet. */
  static async unnamed(context: SessionContext, link: Link, all: boolean): Promise<Unnamed> {
    const gains = await findGains(context, link.progress.scan, all);
    const { records = [] } = isEmpty(gains)
      ? {}
      : await findOutgoing(context, gains, link.replica.id, all);
    return new Map(namesOf(records).map(([seq, record]) => [record, seq]));
  }

  get isEmpty(): boolean {
    return !this.found?.records.length && !this.found?.withdrawals;
  }

  get warnings(): string[] {
    return this.found?.warnings ?? [];
  }

  describe(withEvents: boolean): Departures {
    const { records = [], withdrawals = 0 } = this.found ?? {};
    const types = new Map<string, number>();
    for (const { record } of records) {
      const type = record.content?.type ?? BARE_EVENT;
      types.set(type, (types.get(type) ?? 0) + 1);
    }
    const listed = withEvents ? records.filter(({ record }) => record.content) : [];
    const events = listed.map(({ event }) => toListed(this.context.id, event));
    return { records: records.length, withdrawals, types: Object.fromEntries(types), events };
  }

  /** Notes that there was nothing to send, so that the same events are not searched again. */
  passOver(): void {
    this.link.progress.scan = this.scan;
  }

  /** The log names the records first: an answer to one may come before this process has word of the push. */
  async send(): Promise<void> {
    const { context, link } = this;
    const { chain = await OwnChain.of(link), records = [] } = this.found ?? {};
    const drafts = namings(link.replica.id, namesOf(records));
    if (drafts.length > 0) await context.write(drafts);
    await noteWitness(context, link);
    await chain.draft.append(records.map(({ record }) => record));
    await chain.publish(this.all, this.scan);
  }
}

function namesOf(records: readonly Leaving[]): [seq: number, record: string][] {
  return records
    .filter(({ isUnnamed }) => isUnnamed)
    .map(({ event, record }) => [event.seq, record.hash]);
}
