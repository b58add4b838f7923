import type { Damage, EventLog } from './contract.js';
import { vouchersOf } from './erasure.js';
import type { LogEvent } from './event.js';
import { sealHolds } from './format/seal.js';
import { sha256 } from './format/sha256.js';

export interface ErasureSummary {
  /** The erasure event. */
  seq: number;
  timestamp: string;
  actor: string;
  erased_seqs: number[];
}

export interface Verification {
  ok: boolean;
  total_events: number;
  broken_at_seq: number | null;
  broken_reason: string | null;
  erasures: ErasureSummary[];
  /** Set when the log holds two histories, as after a merge. */
  forked?: boolean;
}

/** Checks a chain one event at a time, so that a log of any size fits in memory. */
export class ChainVerifier {
  private previous: Pick<LogEvent, 'seq' | 'hash'> | undefined;
  private count = 0;
  private isForked = false;
  private firstDamage: Damage | undefined;
  private readonly erasures: ErasureSummary[] = [];
  /** Digests of the lines whose seal fails, until an erasure vouches for them. */
  private readonly unsealed = new Map<number, string>();
  private readonly erased = new Set<number>();
  private readonly awaitingBlanks = new Map<number, number>();

  add(event: LogEvent): void {
    const expected = (this.previous?.seq ?? 0) + 1;
    if (event.seq !== expected) {
      const reason = `found event ${event.seq} in its place: a line was removed, added or moved`;
      this.damage({ seq: expected, reason });
    } else if (event.prevHash !== (this.previous?.hash ?? null)) {
      this.damage({ seq: expected, reason: 'it does not link to the event before it' });
    }
    if (sealHolds(event)) this.takeVouchers(event);
    else this.unsealed.set(event.seq, sha256(event.line));
    this.previous = event;
    this.count++;
  }

  damage(damage: Damage): void {
    if (damage.forked) this.isForked = true;
    if (!this.firstDamage || damage.seq < this.firstDamage.seq) this.firstDamage = damage;
  }

  private takeVouchers(event: LogEvent): void {
    const vouchers = vouchersOf(event);
    if (vouchers.length === 0) return;
    for (const { seq, remains, blanks } of vouchers) {
      if (this.unsealed.get(seq) === remains) {
        this.unsealed.delete(seq);
        this.erased.add(seq);
      } else if (blanks.some(([start, end]) => end - start > 2)) {
        this.awaitingBlanks.set(seq, event.seq);
      }
    }
    const { seq, timestamp, actor } = event;
    this.erasures.push({ seq, timestamp, actor, erased_seqs: vouchers.map((each) => each.seq) });
  }

  result(): Verification {
    for (const seq of this.unsealed.keys()) {
      this.damage({ seq, reason: 'its content does not match its hash' });
    }
    for (const [seq, erasure] of this.awaitingBlanks) {
      if (this.erased.has(seq)) continue;
      this.damage({ seq, reason: `event ${erasure} erases it, but its content is still there` });
    }
    return {
      ok: !this.firstDamage,
      total_events: this.count,
      broken_at_seq: this.firstDamage?.seq ?? null,
      broken_reason: this.firstDamage?.reason ?? null,
      erasures: this.erasures,
      ...(this.isForked && { forked: true }),
    };
  }
}

async function verifyOnce(log: EventLog): Promise<Verification> {
  const verifier = new ChainVerifier();
  for await (const event of log.read({ onDamage: (damage) => verifier.damage(damage) })) {
    verifier.add(event);
  }
  return verifier.result();
}

/** Names the first broken event and why. It changes nothing. */
export async function verifyLog(log: EventLog): Promise<Verification> {
  for (let attempt = 1; ; attempt++) {
    const result = await verifyOnce(log);
    if (result.ok || attempt === 5) return result;
    // An erasure that began during the pass blanks lines whose voucher the pass did not reach.
    let erasedMeanwhile = false;
    const from = { seq: result.total_events + 1 };
    for await (const event of log.read({ from, onDamage: () => undefined })) {
      erasedMeanwhile ||= vouchersOf(event).some(({ seq }) => seq === result.broken_at_seq);
    }
    if (!erasedMeanwhile) return result;
  }
}
