import { isAbsolute, relative } from 'node:path';
import type { Progress } from '@zaxy/memory';

const REDRAW_MS = 100;
/** Without a terminal each update is a line of its own, so there are few. */
const PLAIN_PROGRESS_MS = 2000;
const BAR_WIDTH = 24;

/** Stored text must not steer the terminal: control characters are shown, not obeyed. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter);
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** For stored text inside a line of a listing. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** From a folder, if the path is inside it. */
export function shortPath(folder: string, path: string): string {
  const inside = relative(folder, path) || '.';
  return inside.startsWith('..') || isAbsolute(inside) ? path : inside;
}

let progressShown = false;

function write(stream: NodeJS.WriteStream, text: string): void {
  if (progressShown) process.stderr.write('\r\x1b[K');
  progressShown = false;
  stream.write(printable(text.endsWith('\n') ? text : `${text}\n`));
}

export function print(text: string): void {
  if (text) write(process.stdout, text);
}

const said = new Set<string>();

/** Writes to stderr, each message once. */
export function say(message: string): void {
  if (!said.has(message)) write(process.stderr, message);
  if (said.size < 1000) said.add(message);
}

export function warn(...messages: readonly string[]): void {
  for (const message of messages) say(`warning: ${message}`);
}

/** Prints data as JSON, or else as `render` words it. */
export function report<T>(
  { json }: { json?: boolean },
  data: T,
  render: (data: T) => string | string[],
): void {
  print(json ? JSON.stringify(data, null, 2) : [render(data)].flat().join('\n'));
}

export function counted(count: number, noun: string): string {
  // Loading the locale takes 10 ms.
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A bar on stderr, which appears only when the work takes long enough to notice. */
export function progress(label: string): Progress {
  let last = performance.now();
  return (done, total) => {
    const { isTTY } = process.stderr;
    if (performance.now() - last < (isTTY ? REDRAW_MS : PLAIN_PROGRESS_MS)) return;
    last = performance.now();
    const share = total > 0 ? Math.min(1, done / total) : 1;
    const text = `${label} [${'#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH)}] ${Math.floor(share * 100)}%`;
    process.stderr.write(isTTY ? `\r\x1b[K${text}` : `${text}\n`);
    progressShown = isTTY;
  };
}
