import { isUtf8 } from 'node:buffer';
import { byHead } from './bytes.js';

/** Room for a message with several inline screenshots. */
const MAX_RECORD_BYTES = 64 << 20;

const [LF, CR, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x0d, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

/** A comment, or the fence of a code block that the records were copied from. */
export const REMARK = /^(?:```|\/\/|#).*/;

export interface RawRecord {
  /** Where the record starts, from 1. */
  line: number;
  text: string;
  /** Why `text` is not the record as written. */
  fault?: string;
}

interface Splitter {
  push(chunk: Buffer): RawRecord[];
  end(): RawRecord[];
}

/** The bytes of a record that spans chunks. Past the limit they are only counted. */
class Pieces {
  private pieces: Buffer[] = [];
  size = 0;

  add(piece: Buffer): void {
    this.size += piece.length;
    if (this.size > MAX_RECORD_BYTES) this.pieces.length = 1;
    else if (piece.length > 0) this.pieces.push(piece);
  }

  take(line: number, last: Buffer = Buffer.alloc(0)): RawRecord {
    this.add(last);
    const { pieces, size } = this;
    [this.pieces, this.size] = [[], 0];
    if (size > MAX_RECORD_BYTES) {
      const text = pieces[0]?.toString('utf8', 0, 1024) ?? '';
      return { line, text, fault: 'longer than 64 MiB' };
    }
    const bytes = size === last.length ? last : Buffer.concat(pieces);
    const text = bytes.toString();
    return isUtf8(bytes) ? { line, text } : { line, text, fault: 'not UTF-8: save it as UTF-8' };
  }
}

export class LineSplitter implements Splitter {
  private readonly pieces = new Pieces();

  /** `line` counts the lines that have ended. */
  constructor(
    public line = 0,
    private readonly lineEnd: number = LF,
  ) {}

  /** Bytes of the line that has not ended yet. */
  get heldBytes(): number {
    return this.pieces.size;
  }

  push(chunk: Buffer): RawRecord[] {
    const records: RawRecord[] = [];
    let start = 0;
    for (
      let end = chunk.indexOf(this.lineEnd);
      end >= 0;
      end = chunk.indexOf(this.lineEnd, start)
    ) {
      records.push(this.pieces.take(++this.line, chunk.subarray(start, end)));
      start = end + 1;
    }
    this.pieces.add(chunk.subarray(start));
    return records;
  }

  end(): RawRecord[] {
    return [this.pieces.take(this.line + 1)];
  }
}

/**
 * Finds the elements of a JSON array, or indented objects one after another. A streaming parser
 * would stop at the first fault; this only counts brackets, so it goes on to the next element.
 */
class ElementSplitter implements Splitter {
  private readonly pieces = new Pieces();
  private line = 1;
  /** 0 between elements. */
  private startLine = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;

  push(chunk: Buffer): RawRecord[] {
    const records: RawRecord[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (byte === LF) this.line++;
      if (this.startLine === 0) {
        if (byte <= SPACE || byte === COMMA || byte === OPEN_ARRAY || byte === CLOSE_ARRAY)
          continue;
        [start, this.startLine] = [at, this.line];
      }
      if (!this.endsElement(byte)) continue;
      records.push(this.pieces.take(this.startLine, chunk.subarray(start, at + 1)));
      this.startLine = this.depth = 0;
    }
    if (this.startLine > 0) this.pieces.add(chunk.subarray(start));
    return records;
  }

  private endsElement(byte: number): boolean {
    // No JSON string holds a line break, so one ends a string that lost its quote.
    if (this.inString && byte !== LF) {
      this.inString = this.escaped || byte !== QUOTE;
      this.escaped = !this.escaped && byte === BACKSLASH;
      return false;
    }
    this.inString = byte === QUOTE;
    this.escaped = false;
    if (byte === OPEN_OBJECT) this.depth++;
    if (byte === CLOSE_OBJECT) return --this.depth <= 0;
    return this.depth === 0 && (byte === COMMA || byte === LF);
  }

  end(): RawRecord[] {
    return [this.pieces.take(this.startLine)];
  }
}

/** An object that begins on its first line, and whose list goes on below, as in `{"messages": [`. */
const OPEN_LIST = /^\{(?:[^\n]*\[|\s*"\w+"\s*:\s*\[[^\n\]]*\},)[ \t\r]*\n/;

function splitterFor(head: string): Splitter {
  const start = head.replace(new RegExp(REMARK, 'gm'), '').trimStart();
  if (/^(?:\[\s*(?:[{\]]|$)|\{\s*\n\s*")/.test(start) || OPEN_LIST.test(start))
    return new ElementSplitter();
  return new LineSplitter(0, /^[^\n]*\}\r\{/.test(start) ? CR : LF);
}

async function* split(head: Buffer, chunks: AsyncIterable<Buffer>): AsyncIterable<RawRecord[]> {
  const splitter = splitterFor(head.toString('utf8', 0, 65_536));
  for await (const chunk of chunks) yield splitter.push(chunk);
  yield splitter.end();
}

/** The lines of JSON Lines or the elements of an array, a batch for each chunk. */
export function rawRecords(chunks: AsyncIterable<Buffer>): AsyncIterable<RawRecord[]> {
  return byHead(chunks, split);
}
