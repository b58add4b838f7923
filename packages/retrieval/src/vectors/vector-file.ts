import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, fstatSync, openSync, readdirSync } from 'node:fs';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { handToOwner, renameOver, systemCodeOf } from '@zaxy/eventloom';
import { digest } from '@zaxy/projection';
import { encodeBlock, readBlock, type Block } from './blocks.js';
import { VectorMatrix, type Quantised } from './matrix.js';

const FORMAT = 1;
const SUFFIX = '.vectors';
const KEY_BYTES = 16;
/** A record is a key, a scale, and a byte for each dimension. */
const VALUES_AT = KEY_BYTES + 4;
const REWRITTEN_BLOCK_ROWS = 4096;

/** Vectors are comparable only within one of these. */
export interface Space {
  model: string;
  dimension: number;
}

interface Header extends Space {
  format: number;
  /** New with each rewrite, which tells other processes to read the file afresh. */
  generation: string;
}

/** A chunk that the model would not take whole, by its `contentKey`. A skipped one has no vector. */
type Refusal = [key: string, outcome: 'skipped' | 'shortened'];

interface Description {
  /** An event of the log that the passages came from, no older than any of them. */
  head?: { seq: number; hash: string };
  /** The version of the rules that turned events into chunks. */
  rules?: string;
  /** An event, then the row of each of its chunks. */
  passages?: [seq: number, ...rows: number[]][];
  /** For those of the passages that have any. */
  refusals?: [seq: number, refusals: Refusal[]][];
}

export interface Addition extends Pick<Description, 'head'> {
  /** By `contentKey`. Those that the file has already are passed over. */
  vectors?: ReadonlyMap<string, Quantised>;
  /** By event: the `contentKey` of each of its chunks. One that lacks a vector is passed over. */
  passages?: ReadonlyMap<number, readonly string[]>;
  /** @internal By `contentKey`. A passage is recorded without its skipped chunks. */
  refused?: ReadonlyMap<string, 'skipped' | 'shortened'>;
}

export function contentKey(text: string): string {
  return createHash('sha256').update(text).digest().toString('latin1', 0, KEY_BYTES);
}

export function spaceName({ model, dimension }: Space): string {
  return `${model} (${dimension})`;
}

function encodeRecord(key: string, { values, scale }: Quantised): Buffer {
  const record = Buffer.alloc(VALUES_AT + values.length, key, 'latin1');
  record.writeFloatLE(scale, KEY_BYTES);
  record.set(values, VALUES_AT);
  return record;
}

/** Undefined when there is no such file. */
function withFile<T>(path: string, use: (fd: number, size: number) => T): T | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    return use(fd, fstatSync(fd).size);
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function readHeader(fd: number, size: number): Block<Header> | undefined {
  const header = readBlock<Header>(fd, 0, size);
  return header?.description.format === FORMAT ? header : undefined;
}

/** What has been read of one generation of a file. */
class Contents {
  readonly matrix: VectorMatrix;
  readonly keys: string[] = [];
  /** By event: the rows of its chunks. */
  readonly passages = new Map<number, number[]>();
  readonly refusals = new Map<number, Refusal[]>();
  head: Description['head'];
  end = 0;
  private readonly rowsByKey = new Map<string, number>();

  constructor(
    dimension: number,
    readonly generation?: string,
  ) {
    this.matrix = new VectorMatrix(dimension);
  }

  /** Searching needs no keys, so they are indexed only once one is asked for. */
  rowOf(key: string): number | undefined {
    for (let row = this.rowsByKey.size; row < this.keys.length; row++)
      this.rowsByKey.set(this.keys[row] ?? '', row);
    return this.rowsByKey.get(key);
  }

  take({ description, body, end }: Block<Description>, rules: string | undefined): void {
    const { dimension } = this.matrix;
    for (let at = 0; at < body.length; at += VALUES_AT + dimension) {
      this.keys.push(body.toString('latin1', at, at + KEY_BYTES));
      const values = new Int8Array(body.buffer, body.byteOffset + at + VALUES_AT, dimension);
      this.matrix.add({ values, scale: body.readFloatLE(at + KEY_BYTES) });
    }
    if (description.rules === rules) {
      for (const entry of description.passages ?? []) this.passages.set(entry[0], entry.slice(1));
      for (const [seq, refusals] of description.refusals ?? []) this.refusals.set(seq, refusals);
    }
    if ((description.head?.seq ?? 0) > (this.head?.seq ?? 0)) this.head = description.head;
    this.end = end;
  }
}

/**
 * One model's vectors, each stored once under the hash of its text, and the passages that they
 * stand for. It grows by checksummed blocks. Reading takes no lock; a writer holds the folder's.
 */
export class VectorFile {
  readonly path: string;
  private read: Contents;
  private size = 0;

  /** Passages recorded under other `rules` count as missing, but their vectors are used again. */
  constructor(
    folder: string,
    readonly space: Space,
    private readonly rules?: string,
  ) {
    this.path = join(folder, `${digest(spaceName(space))}${SUFFIX}`);
    this.read = new Contents(space.dimension);
  }

  /** The spaces that a folder has readable files for. */
  static spacesIn(folder: string): Space[] {
    return readdirSync(folder)
      .filter((name) => name.endsWith(SUFFIX))
      .flatMap((name) => withFile(join(folder, name), readHeader)?.description ?? [])
      .map(({ model, dimension }) => ({ model, dimension }));
  }

  get matrix(): VectorMatrix {
    return this.read.matrix;
  }

  get passages(): ReadonlyMap<number, readonly number[]> {
    return this.read.passages;
  }

  /** @internal By event. */
  get refusals(): ReadonlyMap<number, readonly Refusal[]> {
    return this.read.refusals;
  }

  get head(): Description['head'] {
    return this.read.head;
  }

  vector(key: string): Quantised | undefined {
    const row = this.read.rowOf(key);
    return row === undefined ? undefined : this.matrix.row(row);
  }

  /** Takes in what any process has written since the last call. */
  refresh(): void {
    const size = withFile(this.path, (fd, size) => {
      const header = readHeader(fd, size);
      this.follow(header?.description.generation, size);
      if (!header) return size;
      this.read.end ||= header.end;
      for (let block; (block = readBlock<Description>(fd, this.read.end, size));)
        this.read.take(block, this.rules);
      return size;
    });
    if (size === undefined) this.follow(undefined, 0);
    this.size = size ?? 0;
  }

  /** Returns whether it had to cut off damage first. */
  append(addition: Addition): boolean {
    const { vectors = new Map<string, Quantised>(), passages = [], refused, head } = addition;
    this.refresh();
    const wasDamaged = this.read.end < this.size;
    if (this.read.end === 0 || wasDamaged) this.rewrite();
    const fresh = [...vectors].filter(([key]) => this.read.rowOf(key) === undefined);
    const freshRows = new Map(fresh.map(([key], at) => [key, this.matrix.rows + at]));
    const placed: Description['passages'] = [];
    const refusals: Description['refusals'] = [];
    for (const [seq, keys] of passages) {
      const taken = keys.filter((key) => refused?.get(key) !== 'skipped');
      const rows = taken.flatMap((key) => this.read.rowOf(key) ?? freshRows.get(key) ?? []);
      if (rows.length < taken.length) continue;
      placed.push([seq, ...rows]);
      const its = keys.flatMap((key): Refusal[] => {
        const outcome = refused?.get(key);
        return outcome ? [[key, outcome]] : [];
      });
      if (its.length > 0) refusals.push([seq, its]);
    }
    const records = fresh.map(([key, vector]) => encodeRecord(key, vector));
    const description = { head, rules: this.rules, passages: placed, refusals };
    appendFileSync(this.path, encodeBlock(description, records));
    this.refresh();
    return wasDamaged;
  }

  /** Writes the sound part anew. With `keeps`, only those passages stay, and only their vectors. */
  rewrite(keeps?: (seq: number) => boolean): void {
    const { keys, matrix, head } = this.read;
    const passages = [...this.passages].filter(([seq]) => keeps?.(seq) ?? true);
    const rows = keeps ? [...new Set(passages.flatMap(([, its]) => its))] : [...keys.keys()];
    const moved = new Map(rows.map((row, at) => [row, at]));
    const draft = `${this.path}.new`;
    const write = (description: Header | Description, records?: Buffer[]): void =>
      appendFileSync(draft, encodeBlock(description, records), { mode: 0o600 });
    try {
      rmSync(draft, { force: true });
      write({ ...this.space, format: FORMAT, generation: randomUUID() });
      handToOwner(draft);
      for (let from = 0; from < rows.length; from += REWRITTEN_BLOCK_ROWS) {
        const some = rows.slice(from, from + REWRITTEN_BLOCK_ROWS);
        write(
          { head },
          some.map((row) => encodeRecord(keys[row] ?? '', matrix.row(row))),
        );
      }
      write({
        head,
        rules: this.rules,
        passages: passages.map(([seq, its]) => [seq, ...its.map((row) => moved.get(row) ?? 0)]),
        refusals: [...this.read.refusals].filter(([seq]) => keeps?.(seq) ?? true),
      });
      renameOver(draft, this.path);
    } finally {
      rmSync(draft, { force: true });
    }
    this.refresh();
  }

  remove(): void {
    rmSync(this.path, { force: true });
    this.refresh();
  }

  private follow(generation: string | undefined, size: number): void {
    if (generation !== this.read.generation || size < this.read.end)
      this.read = new Contents(this.space.dimension, generation);
  }
}
