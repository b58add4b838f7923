// Cuts JSON as bytes, which lie outside the heap. Parsed whole, a hook's input can need twenty
// times its size there, and Node aborts when the heap is full.

const MAX_BYTES = 4 << 20;
/** Of a list or an object that is too large, this many members stay at each end. */
const KEPT_MEMBERS = 100;
/** Each level reads its bytes once more. No client puts text deeper. */
const MAX_DEPTH = 6;
const MAX_KEY_BYTES = 1024;
/** A cut moves this far to fall between words, since half a secret is no longer recognised. */
const WORD_BYTES = 4096;
const GAP = '\\n…\\n';

const [SPACE, QUOTE, COMMA, BACKSLASH, LETTER_N, LETTER_U] = [32, 34, 44, 92, 110, 117];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** The index after the string that starts at `at`. */
function stringEnd(bytes: Buffer, at: number): number {
  let end = at + 1;
  while (end < bytes.length && bytes[end] !== QUOTE) end += bytes[end] === BACKSLASH ? 2 : 1;
  return end + 1;
}

function trimmed(bytes: Buffer): Buffer {
  let [start, end] = [0, bytes.length];
  while (start < end && (bytes[start] ?? 0) <= SPACE) start++;
  while (start < end && (bytes[end - 1] ?? 0) <= SPACE) end--;
  return bytes.subarray(start, end);
}

/** From one place between a string's characters, the first one past `target`. */
function cutPoint(text: Buffer, from: number, target: number): number {
  let inWord: number | undefined;
  for (let at = from; at < text.length && at < target + WORD_BYTES;) {
    const [byte = 0, next] = [text[at], text[at + 1]];
    if (at >= target && (byte === SPACE || (byte === BACKSLASH && next === LETTER_N))) return at;
    const startsCharacter = byte >> 6 !== 0b10;
    if (at >= target && startsCharacter) inWord ??= at;
    at += byte !== BACKSLASH ? 1 : next === LETTER_U ? 6 : 2;
  }
  return inWord ?? text.length;
}

function shortString(text: Buffer, room: number): string {
  const side = Math.max(0, room / 2 - WORD_BYTES);
  const headEnd = cutPoint(text, 0, side);
  const tailStart = cutPoint(text, headEnd, text.length - side);
  // Private text may have lost its opening tag with the middle.
  const tail = text.toString('utf8', tailStart).replace(/^.*<\\?\/private>/is, '');
  return `"${text.toString('utf8', 0, headEnd)}${GAP}${tail}"`;
}

/** The first and the last members of what lies between a pair of brackets. */
function outerMembers(inner: Buffer): Buffer[] {
  const starts: number[] = [];
  const ends: number[] = [];
  let [count, start, depth] = [0, 0, 0];
  for (let at = 0; at <= inner.length; at++) {
    const byte = inner[at] ?? COMMA;
    if (byte === QUOTE) at = stringEnd(inner, at) - 1;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA && depth === 0) {
      const slot = count < KEPT_MEMBERS ? count : KEPT_MEMBERS + (count % KEPT_MEMBERS);
      starts[slot] = start;
      ends[slot] = at;
      start = at + 1;
      count++;
    }
  }
  return starts
    .map((from, slot) => ({ from, member: trimmed(inner.subarray(from, ends[slot])) }))
    .sort((a, b) => a.from - b.from)
    .map(({ member }) => member);
}

/** The largest size that members may keep, so that small ones stay whole and all fit. */
function fairShare(members: readonly Buffer[], room: number): number {
  const sizes = members.map(({ length }) => length).sort((a, b) => a - b);
  let left = room;
  for (const [done, size] of sizes.entries()) {
    const share = left / (sizes.length - done);
    if (size > share) return share;
    left -= size;
  }
  return room;
}

function shortField(field: Buffer, room: number, depth: number): string[] {
  const valueStart = field.indexOf(':', stringEnd(field, 0)) + 1;
  if (valueStart === 0 || valueStart > MAX_KEY_BYTES) return [];
  const value = shortValue(trimmed(field.subarray(valueStart)), room - valueStart, depth);
  return [field.toString('utf8', 0, valueStart) + value];
}

function shortValue(value: Buffer, room: number, depth: number): string {
  if (value.length <= room) return value.toString();
  const [first, last, inner] = [value[0], value.at(-1), value.subarray(1, -1)];
  if (first === QUOTE) return shortString(inner, room);
  const isList = first === OPEN_LIST && last === CLOSE_LIST;
  const isObject = first === OPEN_OBJECT && last === CLOSE_OBJECT;
  if (depth === MAX_DEPTH || !(isList || isObject)) return '"…"';
  const members = outerMembers(inner);
  const share = fairShare(members, room - members.length - 2);
  return isList
    ? `[${members.map((item) => shortValue(item, share, depth + 1)).join()}]`
    : `{${members.flatMap((field) => shortField(field, share, depth + 1)).join()}}`;
}

/** JSON of about `room` bytes at most. Long texts and lists keep their start and their end. */
export function shortenedJson(bytes: Buffer, room = MAX_BYTES): string {
  if (bytes.length <= room) return bytes.toString();
  const hasMark = bytes.toString('hex', 0, 3) === 'efbbbf';
  return shortValue(trimmed(bytes.subarray(hasMark ? 3 : 0)), room, 0);
}
