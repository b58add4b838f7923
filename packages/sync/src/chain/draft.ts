import { sha256, ZaxyError } from '@zaxy/eventloom';
import { chunkFile, type Manifest } from './manifest.js';
import { lineOf, nextLink, parseRecords, type SyncRecord } from './record.js';

/** A new record changes only the last chunk, and git sends the others once. */
const CHUNK_BYTES = 256 << 10;
export const MAX_CHUNKS = 4096;

export type ChainState = Pick<Manifest, 'count' | 'head' | 'chunks' | 'withdrawals'>;

export const EMPTY_CHAIN: ChainState = { count: 0, head: '', chunks: [], withdrawals: 0 };

/** The next state of a replica's own chain. */
export class ChainDraft {
  /** By their place. */
  readonly changed = new Map<number, Buffer>();
  private readonly base: ChainState;
  private last: { at: number; lines: string[]; bytes: number } | undefined;

  constructor(
    { count, head, chunks, withdrawals }: ChainState,
    private readonly read: (places: number[]) => Promise<Map<number, Buffer>>,
  ) {
    this.base = { count, head, chunks: [...chunks], withdrawals };
  }

  /** Call it before `append`. `change` returns the record itself to leave it as it is. */
  async revise(change: (record: SyncRecord) => SyncRecord): Promise<number> {
    let revised = 0;
    for (const [at, chunk] of await this.read([...this.base.chunks.keys()])) {
      const records = parseRecords(chunk, chunkFile(at));
      const next = records.map(change);
      const differs = (record: SyncRecord, place: number): boolean =>
        record !== records[place] && lineOf(record) !== lineOf(records[place] as SyncRecord);
      const count = next.filter(differs).length;
      if (count > 0) this.changed.set(at, Buffer.from(next.map(lineOf).join('')));
      revised += count;
    }
    this.base.withdrawals += revised;
    return revised;
  }

  async append(records: readonly SyncRecord[]): Promise<void> {
    for (const record of records) {
      this.last ??= await this.lastChunk();
      if (this.last.bytes >= CHUNK_BYTES) this.closeChunk();
      const line = lineOf(record);
      this.last.lines.push(line);
      this.last.bytes += Buffer.byteLength(line);
      this.base.head = nextLink(this.base.head, record);
      this.base.count++;
    }
  }

  finish(): ChainState {
    this.closeChunk();
    for (const [at, chunk] of this.changed) this.base.chunks[at] = sha256(chunk);
    if (this.base.chunks.length <= MAX_CHUNKS) return this.base;
    throw new ZaxyError('limit_exceeded', 'A replica can publish at most 1 GiB.', {
      remediation: 'Sync without --all, or copy the memory with `zaxy export`.',
    });
  }

  private async lastChunk(): Promise<NonNullable<ChainDraft['last']>> {
    const at = this.base.chunks.length - 1;
    const chunk = at < 0 ? undefined : (this.changed.get(at) ?? (await this.read([at])).get(at));
    return { at: Math.max(0, at), lines: chunk ? [String(chunk)] : [], bytes: chunk?.length ?? 0 };
  }

  private closeChunk(): void {
    if (!this.last?.bytes) return;
    this.changed.set(this.last.at, Buffer.from(this.last.lines.join('')));
    Object.assign(this.last, { at: this.last.at + 1, lines: [], bytes: 0 });
  }
}
