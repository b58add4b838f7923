import { maskSecrets, prepareDraft, ZaxyError } from '@zaxy/eventloom';
import type { EventDraft, LogEvent } from '@zaxy/eventloom';
import { extract, textField, type Ledger } from '@zaxy/projection';
import { eventsOfRecord, HOLDERS, wasRecordErased } from '@zaxy/projection/internal';
import type { Held } from '@zaxy/projection/internal';
import { refusal, type Content, type SyncRecord } from '@zaxy/sync';
import { lockRecording } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { eraseAsAsked } from '../erasure/as-asked.js';
import { eventsAt } from '../history/entry.js';
import { namings } from './outgoing.js';
import { isWanted, localPayload, toDraft, type Sender } from './to-event.js';
import { Withdrawals, type Holdings } from './withdrawals.js';

export interface Taken {
  received: number;
  erased: number;
  /** The own records that the sender would have erased. */
  requests: string[];
  warnings: string[];
}

/** By record: an own event that is that record, though the log does not say so yet. */
export type Unnamed = ReadonlyMap<string, number>;

const RECORDS_PER_WRITE = 5000;
const LOCK_TIMEOUT_MS = 600_000;

/** What some records add to the log. It is worked out anew if the index has to be rebuilt. */
class Batch implements Holdings {
  readonly drafts: EventDraft[] = [];
  /** Events that the log has already, and the records that they turn out to be. */
  readonly names: [seq: number, record: string][] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly context: SessionContext,
    private readonly ledger: Ledger,
    private readonly sender: Sender,
    private readonly unnamed: Unnamed,
    private readonly withdrawals: Withdrawals,
  ) {}

  async add(record: SyncRecord): Promise<void> {
    const { hash, content } = record;
    if (this.seen.has(hash)) return;
    this.seen.add(hash);
    const own = this.unnamed.get(hash);
    const holders = this.holdersOf(hash);
    if (own && this.sender.isTrusted && !HOLDERS.has(this.ledger.map, hash))
      this.names.push([own, hash]);
    await this.withdrawals.add(this, record);
    if (!this.sender.isTrusted || (await this.isHeld(record, holders))) return;
    const wanted =
      content && isWanted(content, this.sender) && !this.withdrawals.isBarred(hash)
        ? content
        : undefined;
    const twin = wanted && this.twinOf(wanted);
    if (typeof twin === 'number') this.names.push([twin, hash]);
    else if (wanted && twin !== 'erased')
      this.drafts.push(toDraft(this.ledger, record, this.sender));
    else if (this.endsAny(record))
      this.drafts.push(toDraft(this.ledger, { ...record, content: undefined }, this.sender));
  }

  isRecordedHere(seq: number): boolean {
    return !this.ledger.replicaOf(seq);
  }

  holdersOf(record: string): Held[] {
    const [held, seq] = [HOLDERS.all(this.ledger.map, record), this.unnamed.get(record)];
    if (held.length > 0 || !seq || !this.sender.isTrusted) return held;
    return [{ seq, record, replica: this.sender.id, isReceived: false }];
  }

  /** Of conversations that are not taken, the ends are of no use either. */
  private endsAny({ hash, content, ends = [] }: SyncRecord): boolean {
    const others = ends.filter(([target]) => target !== hash);
    const isHere = (target: string): boolean =>
      this.seen.has(target) || this.holdersOf(target).length > 0;
    return others.some(([target]) => !content || this.withdrawals.isBarred(hash) || isHere(target));
  }

  /** A copy of a folder publishes the same records again. A stranger to one cannot take its place. */
  private async isHeld({ content }: SyncRecord, holders: readonly Held[]): Promise<boolean> {
    if (holders.length === 0) return false;
    const isSure = ({ replica, isReceived }: Held): boolean =>
      replica === this.sender.id || !isReceived;
    if (!content || holders.some(isSure)) return true;
    const fields = Object.entries(localPayload(this.ledger, content, false));
    const isSame = ({ seq, type, payload }: LogEvent): boolean =>
      this.ledger.wasErased(seq) ||
      (type === content.type &&
        fields.every(([field, value]) => JSON.stringify(payload[field]) === JSON.stringify(value)));
    return (await this.eventsOf(holders)).some(isSame);
  }

  /** Both machines may have imported one transcript, commit or document. */
  private twinOf(content: Content): number | 'erased' | undefined {
    const [{ ledger }, { type, actor, payload }] = [this, content];
    if (!this.sender.sharesAll) return undefined;
    if (typeof payload.record_id === 'string') {
      const id = maskSecrets(payload.record_id);
      return wasRecordErased(ledger.map, id) ? 'erased' : eventsOfRecord(ledger.map, id)[0];
    }
    if (type !== 'document.indexed') return undefined;
    const { assertion } = extract({ seq: 1, timestamp: '', type, actor, payload } as LogEvent);
    const versions = assertion ? ledger.versions(assertion.entity.name, 'document') : [];
    const isSameRevision =
      ledger.documentRevision(textField(payload, 'path') ?? '') === payload.sha256;
    const twin = versions.find(
      ({ validTo, summary }) => validTo === null && summary === assertion?.summary,
    );
    return isSameRevision ? twin?.seq : undefined;
  }

  eventsOf(holders: readonly Held[]): Promise<LogEvent[]> {
    return eventsAt(this.context, this.ledger, [...new Set(holders.map(({ seq }) => seq))]);
  }
}

/** Runs only once a write has failed, since it masks each payload a second time. */
function assertStorable(drafts: readonly EventDraft[]): void {
  try {
    drafts.forEach(prepareDraft);
  } catch (error) {
    throw refusal(`has a record that no log can hold (${(error as ZaxyError).message})`);
  }
}

function* batchesOf(chunks: Iterable<SyncRecord[]>): Generator<SyncRecord[]> {
  // These point to others by the numbers that those get here, or may ask for their erasure.
  const [batch, last] = [[] as SyncRecord[], [] as SyncRecord[]];
  for (const chunk of chunks) {
    for (const record of chunk) {
      const { content, requests } = record;
      ((content?.cites ?? requests) ? last : batch).push(record);
    }
    if (batch.length >= RECORDS_PER_WRITE) yield batch.splice(0);
  }
  yield batch;
  while (last.length > 0) yield last.splice(0, RECORDS_PER_WRITE);
}

/** Appends the records that the log lacks, and carries out the erasures that the sender may ask for. */
export async function takeRecords(
  context: SessionContext,
  chunks: Iterable<SyncRecord[]>,
  sender: Sender,
  { unnamed, barred }: { unnamed: Unnamed; barred: Set<string> },
): Promise<Taken> {
  const withdrawals = new Withdrawals(sender, barred);
  let received = 0;
  for (const records of batchesOf(chunks)) {
    const lock = await lockRecording(context.services.settings, context.id, LOCK_TIMEOUT_MS);
    try {
      const batch = await context.read(async (ledger) => {
        const found = new Batch(context, ledger, sender, unnamed, withdrawals);
        for (const record of records) await found.add(record);
        return found;
      });
      const drafts = [...namings(sender.id, batch.names), ...batch.drafts];
      if (drafts.length > 0)
        await context.write(drafts).catch((error: unknown) => {
          assertStorable(batch.drafts);
          throw error;
        });
      received += batch.drafts.length;
    } finally {
      lock.release();
    }
  }
  const { erasures, requests } = withdrawals;
  const warnings = erasures.size > 0 ? await eraseAsAsked(context, erasures, sender.id) : [];
  return { received, erased: erasures.size, requests: [...requests], warnings };
}
