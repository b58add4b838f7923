import type { EventDraft } from '@zaxy/eventloom';
import { onlyShows, stepsOf } from '@zaxy/projection/internal';

const MAX_PATHS = 20;
const SOURCE_FILE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|cs|[ch](?:pp)?|cc|php|exs?|scala|dart|lua|sh|sql|vue|svelte|astro|s?css|html|mdx?|rst|txt|jsonc?|ya?ml|toml|ini|xml|proto|graphql|prisma|tf|lock|mod|gradle|env|csv)$|(?:^|\/)(?:Makefile|Dockerfile|\.[a-z][\w.-]+)$/;
const PATH_WORD = /(?<![\w:/.*-])[\w.*-]+(?:\/[\w.*@[\]-]*)*/g;
/** They read like files, and are libraries. */
const LIBRARY = /^(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|ember)\.js$/i;
const READING_TOOL = /^(?:read|view|open|cat)/i;
const READING_PROGRAM = /^(?:cat|bat|head|tail|less|sed|nl)$/;

const tidied = (path: string): string => path.replaceAll('\\', '/').replace(/^(?:\.\/|@)+/, '');

/** The files, folders and patterns such as `*.sql` that a text names. */
export function pathsIn(text: string): string[] {
  if (!/[./]\w|\w\/|file\b/.test(text)) return [];
  const found = (text.match(PATH_WORD) ?? [])
    .map((word) => tidied(word).replace(/\.+$/, ''))
    .filter((word) => (word.includes('/') || SOURCE_FILE.test(word)) && !LIBRARY.test(word));
  return [...new Set(found)].slice(0, MAX_PATHS);
}

export const fileNameOf = (path: string): string => tidied(path).replace(/^.*\//s, '');

/** A path or a pattern in the form in which `namesOf` gives it. Of an absolute one, only the end counts. */
export function toName(path: string): string {
  return tidied(path)
    .replace(/^(?:[A-Za-z]:)?\/(?:.*\/(?=[^/]+\/[^/]+$))?/s, '')
    .replace(/^(?:\*\*\/)+/, '')
    .replace(/\/(?:\*.*)?$/, '');
}

/** All by which a text may mean a file: each run of its path's parts, and each of its endings. */
export function namesOf(path: string): string[] {
  const parts = tidied(path).split('/').filter(Boolean).slice(-8);
  const runs = parts.flatMap((_, from) =>
    parts.slice(from).map((_, length) => parts.slice(from, from + length + 1).join('/')),
  );
  const pieces = parts.at(-1)?.split('.') ?? [];
  return [...runs, ...pieces.slice(1).map((_, at) => `*.${pieces.slice(at + 1).join('.')}`)];
}

/** The files that a tool call read or edited. Some agents read through the shell. */
export function touchedBy({ type, payload }: EventDraft): string[] {
  const { path, command, tool_name: tool } = payload;
  if (type === 'command.completed' && typeof command === 'string')
    return stepsOf(command)
      .filter((step) => onlyShows(step) && READING_PROGRAM.test(step.program))
      .flatMap(({ words }) => words.map((word) => word.replace(/^["']|["']$/g, '')))
      .filter((word) => SOURCE_FILE.test(word))
      .slice(0, MAX_PATHS);
  const isTouch =
    type === 'file.edit.applied' || (typeof tool === 'string' && READING_TOOL.test(tool));
  return isTouch && typeof path === 'string' ? [path] : [];
}
