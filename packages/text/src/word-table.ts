// Coarse ranges of UTF-16 units. The exact classes are applied later, once for each distinct word.
const LETTER_RANGES = [
  [0x30, 0x39],
  [0x41, 0x5a],
  [0x5f, 0x5f],
  [0x61, 0x7a],
  [0xc0, 0x1fff],
  [0x2c00, 0x2dff],
  [0x3040, 0xd7ff],
  [0xd840, 0xd888],
  [0xdc00, 0xdfff],
  [0xf900, 0xfdff],
  [0xff10, 0xffdc],
] as const;
const [LETTER, JOINER] = [1, 2];

const KINDS = new Uint8Array(0x10000);
for (const [first, last] of LETTER_RANGES) KINDS.fill(LETTER, first, last + 1);
for (const joiner of "-./'’") KINDS[joiner.charCodeAt(0)] = JOINER;

const [DOT, PLUS, HASH] = [0x2e, 0x2b, 0x23];

/** An ASCII letter's lower case. No other unit becomes one. */
const lower = (unit = 0): number => unit | 0x20;

/** Whether the word at `at` is the "NET" of ".NET". */
function isNet(text: Uint16Array, at: number): boolean {
  const isSpelt =
    lower(text[at]) === 0x6e && lower(text[at + 1]) === 0x65 && lower(text[at + 2]) === 0x74;
  return isSpelt && KINDS[text[at + 3] ?? 0] !== LETTER;
}

/** How many units at a word's end are the marks of "C++" or "F#". */
function marksAt(text: Uint16Array, at: number): number {
  if (lower(text[at - 1]) !== 0x63 && lower(text[at - 1]) !== 0x66) return 0;
  if (text[at] === PLUS) return text[at + 1] === PLUS ? 2 : 0;
  const next = lower(text[at + 1]);
  return next >= 0x61 && next <= 0x7a ? 0 : 1;
}

/** Twice the size, or more if that is not enough. */
export function enlarged<T extends Uint16Array | Int32Array>(array: T, needed: number): T {
  const larger = new (array.constructor as new (size: number) => T)(
    Math.max(needed, 2 * array.length),
  );
  larger.set(array);
  return larger;
}

/**
 * Numbers the distinct words of texts, split as `words` splits them, without making a string of
 * each occurrence. Hand-written because those strings were a third of an import's time.
 */
export class WordTable {
  size = 0;
  /** Open addressing: pairs of a hash and a word's number plus one. */
  private slots = new Int32Array(2 << 10);
  private starts = new Int32Array(1 << 10);
  private units = new Uint16Array(1 << 12);
  private found = new Int32Array(1 << 10);
  /** The text being scanned, and two zeros. Reading it is twice as fast as `charCodeAt`. */
  private text = new Uint16Array(1 << 11);
  private textBytes = Buffer.from(this.text.buffer);

  /** The number of each word in the text, in order. The next call overwrites the result. */
  scan(source: string): Int32Array {
    const { length } = source;
    if (length + 2 > this.text.length) {
      this.text = new Uint16Array(2 * length);
      this.textBytes = Buffer.from(this.text.buffer);
      this.found = new Int32Array(length);
    }
    const { text, found } = this;
    this.textBytes.write(source, 'utf16le');
    text[length] = text[length + 1] = 0;
    let count = 0;
    for (let at = 0; at < length; at++) {
      let hash = text[at] ?? 0;
      if (KINDS[hash] !== LETTER) continue;
      const start = at > 0 && text[at - 1] === DOT && isNet(text, at) ? at - 1 : at;
      let unit: number;
      for (;;) {
        unit = text[++at] ?? 0;
        const kind = KINDS[unit];
        if (kind !== LETTER && (kind !== JOINER || KINDS[text[at + 1] ?? 0] !== LETTER)) break;
        hash = Math.imul(hash, 0x01000193) ^ unit;
      }
      const end = unit === PLUS || unit === HASH ? at + marksAt(text, at) : at;
      found[count++] = this.numberOf(start, end, Math.imul(hash ^ (hash >>> 15), 0x85ebca6b));
    }
    return found.subarray(0, count);
  }

  word(number: number): string {
    const [start = 0, end = 0] = [this.starts[number], this.starts[number + 1]];
    if (end - start > 256)
      return Buffer.from(this.units.buffer, 2 * start, 2 * (end - start)).toString('utf16le');
    return Reflect.apply(String.fromCharCode, null, this.units.subarray(start, end)) as string;
  }

  private numberOf(start: number, end: number, hash: number): number {
    const { slots, starts, units, text } = this;
    const mask = slots.length - 2;
    for (let slot = (hash >>> 7) & mask; ; slot = (slot + 2) & mask) {
      const number = (slots[slot + 1] ?? 0) - 1;
      if (number < 0) return this.add(text.subarray(start, end), hash);
      if (slots[slot] !== hash) continue;
      const shift = (starts[number] ?? 0) - start;
      if (starts[number + 1] !== end + shift) continue;
      let at = start;
      while (at < end && units[at + shift] === text[at]) at++;
      if (at === end) return number;
    }
  }

  private add(word: Uint16Array, hash: number): number {
    const start = this.starts[this.size] ?? 0;
    if (start + word.length > this.units.length)
      this.units = enlarged(this.units, start + word.length);
    if (this.size + 2 > this.starts.length) this.starts = enlarged(this.starts, 0);
    this.units.set(word, start);
    this.starts[++this.size] = start + word.length;
    this.place(hash, this.size);

    if (4 * this.size > this.slots.length) {
      const old = this.slots;
      this.slots = new Int32Array(2 * old.length);
      for (let slot = 0; slot < old.length; slot += 2) {
        if (old[slot + 1]) this.place(old[slot] ?? 0, old[slot + 1] ?? 0);
      }
    }
    return this.size - 1;
  }

  private place(hash: number, entry: number): void {
    const mask = this.slots.length - 2;
    let slot = (hash >>> 7) & mask;
    while (this.slots[slot + 1]) slot = (slot + 2) & mask;
    this.slots[slot] = hash;
    this.slots[slot + 1] = entry;
  }
}
