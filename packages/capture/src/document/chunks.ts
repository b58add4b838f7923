import { splitText } from '../text/cut.js';

export interface Chunk {
  start_line: number;
  end_line: number;
  heading?: string;
  /** From 1, where the same lines need several chunks. */
  part?: number;
  content: string;
}

/** About 400 tokens: several fit in a checkout, and one fits an embedding model's window. */
const TARGET_LENGTH = 1600;
const MAX_LENGTH = 2 * TARGET_LENGTH;
const FENCE = /^\s{0,8}(`{3,}|~{3,})(.*)/;

interface Heading {
  level: number;
  title: string;
}

function headingAt(lines: readonly string[], at: number): Heading | undefined {
  const line = lines[at]?.slice(0, 200) ?? '';
  const [, marks, title = ''] = /^ {0,3}(#{1,6})[ \t]+(\S.*)/.exec(line) ?? [];
  if (marks) return { level: marks.length, title: title.replace(/\s#+\s*$/, '').trim() };
  const underline = /^(?:(={3,})|-{3,})\s*$/.exec(lines[at + 1] ?? '');
  if (!underline || !/^[^\s|>*-]/.test(line) || lines[at - 1]?.trim()) return undefined;
  return { level: underline[1] ? 1 : 2, title: line.trim() };
}

/** The headings by line index. A `#` in a code block is a comment. */
function findHeadings(lines: readonly string[]): Map<number, Heading> {
  const headings = new Map<number, Heading>();
  let fence: string | undefined;
  lines.forEach((line, at) => {
    const [, marks, rest = ''] = FENCE.exec(line) ?? [];
    if (fence !== undefined) {
      if (marks?.startsWith(fence) && !rest.trim()) fence = undefined;
    } else if (marks && !rest.includes('`')) {
      fence = marks;
    } else {
      const heading = headingAt(lines, at);
      if (heading) headings.set(at, heading);
    }
  });
  return headings;
}

/** Cuts at headings, and a long section between paragraphs. A bare heading joins what follows. */
export function chunksOf(lines: readonly string[]): Chunk[] {
  const headings = findHeadings(lines);
  const chunks: Chunk[] = [];
  let trail: Heading[] = [];
  let [first, last, length] = [0, 0, 0];
  let hasBody = false;
  const close = (): void => {
    if (length === 0) return;
    const heading = trail.map(({ title }) => title).join(' > ');
    const place = { start_line: first + 1, end_line: last + 1, ...(heading && { heading }) };
    splitText(lines.slice(first, last + 1).join('\n'), MAX_LENGTH).forEach((content, at, all) => {
      chunks.push({ ...place, ...(all.length > 1 && { part: at + 1 }), content });
    });
    [length, hasBody] = [0, false];
  };

  lines.forEach((line, at) => {
    if (!line.trim()) return;
    const heading = headings.get(at);
    const startsParagraph = at > last + 1;
    const isFull = length + line.length > (startsParagraph ? TARGET_LENGTH : MAX_LENGTH);
    if (hasBody ? heading !== undefined || isFull : length > TARGET_LENGTH) close();
    if (heading) trail = [...trail.filter(({ level }) => level < heading.level), heading];
    else if (!/^[=-]+\s*$/.test(line)) hasBody = true;
    if (length === 0) first = at;
    last = at;
    length += line.length + 1;
  });
  close();
  return chunks;
}
