import { invalidRequest } from './errors.js';

export interface Citation {
  /** Absent in the short form, which means the session in use. */
  session?: string;
  seq: number;
  /** The start of the event's hash; empty when the citation gave none. */
  hashPrefix: string;
}

interface Citable {
  seq: number;
  hash: string;
  /** Set when the event is in another workspace, whose name then goes before the citation. */
  project?: string;
}

const LONG = /^eventloom:\/\/([A-Za-z0-9_.-]{1,128})\/events\/(\d{1,15})(?:#([0-9a-f]{4,64}))?$/i;
const SHORT = /^()e(\d{1,15})(?:#([0-9a-f]{4,64}))?$/i;

const PREFIXED = /^([a-z0-9][a-z0-9._-]{0,127}):(.+)$/i;

/** The prefix of a citation of personal memory. */
export const PERSONAL = 'personal';

const prefixOf = (project: string | undefined): string => (project ? `${project}:` : '');
const unbracketed = (text: string): string => text.trim().replace(/^\[(.*)\]$/, '$1');

export function formatCitation(session: string, { seq, hash, project }: Citable): string {
  return `${prefixOf(project)}eventloom://${session}/events/${seq}#${hash.slice(0, 12)}`;
}

/** The form that prompts use: about 6 tokens instead of 20. */
export function shortCitation({ seq, hash, project }: Citable): string {
  return `${prefixOf(project)}e${seq}#${hash.slice(0, 4)}`;
}

/**
 * Reads either form, with or without the brackets that a prompt puts around it. One with a prefix
 * is not read, so that it never passes for this log's event of the same number.
 */
export function tryParseCitation(text: string): Citation | undefined {
  if (text.length > 256) return undefined;
  const bare = unbracketed(text);
  const match = LONG.exec(bare) ?? SHORT.exec(bare);
  if (!match || Number(match[2]) < 1) return undefined;
  return {
    ...(match[1] ? { session: match[1] } : {}),
    seq: Number(match[2]),
    hashPrefix: (match[3] ?? '').toLowerCase(),
  };
}

/** Takes a citation such as `shop:e12#3fa9` apart. Undefined when it has no prefix. */
export function splitCitation(text: string): { project: string; citation: string } | undefined {
  const [, prefix = '', citation = ''] = PREFIXED.exec(unbracketed(text)) ?? [];
  const [project, cited] = [prefix.toLowerCase(), tryParseCitation(citation)];
  // A bare "user:e2" is more likely a name.
  const isCitation = cited && (project === PERSONAL || /[#/]/.test(citation));
  return isCitation ? { project, citation } : undefined;
}

export function parseCitation(text: string): Citation {
  const citation = tryParseCitation(text);
  if (citation) return citation;
  throw invalidRequest(
    `${JSON.stringify(text.slice(0, 80))} is not a citation.`,
    'Give one as a checkout shows it, such as e12#3fa9 or eventloom://shop-default/events/12#3fa9c1d20b77.',
  );
}
