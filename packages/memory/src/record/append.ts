import { formatCitation, invalidRequest, isObject, messageOf, parseTime } from '@zaxy/eventloom';
import { tryParseCitation, type EventDraft, type LogEvent } from '@zaxy/eventloom';
import { extract, kindOf, type Ledger } from '@zaxy/projection';
import { privateEvents } from '@zaxy/projection/internal';
import { presentOf } from '../base/present.js';
import { withoutOwnPrefix } from '../context/cited.js';
import type { SessionContext } from '../context/context.js';
import { withFileHashes } from '../history/file-hashes.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { toReference, type FactReference } from './fact-reference.js';
import { markedAsAppended, withCheckedQuotes } from './quotes.js';
import { similarFacts } from './similar-facts.js';

export interface Appended {
  seq: number;
  hash: string;
  citation: string;
  /** The payload paths in which a secret was masked. */
  masked?: string[];
  /** The facts that this event closed. */
  superseded?: FactReference[];
  /** Current decisions or rules that this one closely resembles, and perhaps should supersede. */
  similar?: FactReference[];
  hint?: string;
  warnings?: string[];
}

const TIME_FIELDS = ['observed_at', 'valid_from', 'valid_to', 'expires_at'];
const MAX_SUPERSEDED = 100;
const similarHint = (type = 'fact'): string =>
  `If this replaces a similar ${type}, append it again with supersedes set to that citation.`;

/** A citation from before a repair is stored as it reads now. */
async function upToDate(context: SessionContext, given: string): Promise<string> {
  const name = withoutOwnPrefix(context, given);
  const cited = /[#/]/.test(name) && tryParseCitation(name);
  if (!cited) return name;
  const event = await resolveCitation(context, name);
  return event.hash.startsWith(cited.hashPrefix) ? name : formatCitation(context.id, event);
}

/** Refuses what would otherwise be stored and then silently not take effect. */
async function checked(
  context: SessionContext,
  given: EventDraft,
  conversation: SessionContext,
): Promise<EventDraft> {
  if (!isObject(given.payload)) return given;
  const draft = markedAsAppended(context, await withCheckedQuotes(context, given, conversation));
  const { payload } = draft;
  for (const field of TIME_FIELDS) if (payload[field] != null) parseTime(payload[field], field);
  const { supersedes = null } = payload;
  const names = supersedes === null ? [] : [supersedes].flat();
  if (names.length > MAX_SUPERSEDED || names.some((name) => typeof name !== 'string')) {
    throw invalidRequest(
      `supersedes must be an entity name, a citation, or a list of up to ${MAX_SUPERSEDED} of them.`,
      'For example: "supersedes": "Use Redis for the cache".',
    );
  }
  if (names.length === 0) return draft;
  const current: string[] = [];
  for (const name of names as string[]) current.push(await upToDate(context, name));
  const stated = Array.isArray(supersedes) ? current : current[0];
  return { ...draft, payload: { ...payload, supersedes: stated } };
}

function consequences(event: LogEvent, ledger: Ledger): Partial<Appended> {
  const closed = ledger.closedBy(event.seq);
  const superseded = closed.map(toReference);
  const fact = ledger.fact(event.seq);
  const type = fact?.entity.type;
  const similar =
    fact && (type === 'decision' || type === 'rule')
      ? similarFacts(fact, ledger, presentOf(ledger))
      : [];
  const warnings = extract(event).retirements.flatMap((each) =>
    'name' in each && ledger.versions(each.name).length === 0
      ? `Nothing is named ${JSON.stringify(each.name.slice(0, 80))}, so it was not superseded. Use its exact name or its citation.`
      : [],
  );
  const withheld = superseded.length > 0 ? privateEvents(ledger.map) : new Set<number>();
  const replacesPrivate = closed.some(({ seq }) => withheld.has(seq));
  if (fact && replacesPrivate && !withheld.has(event.seq) && event.payload.private !== false)
    warnings.push(
      'This replaces a private fact, but is not private itself. `zaxy memory private` keeps it out of every sync.',
    );
  return {
    ...(superseded.length > 0 ? { superseded } : {}),
    ...(similar.length > 0 ? { similar: similar.map(toReference), hint: similarHint(type) } : {}),
    warnings,
  };
}

function mayCloseFacts(event: LogEvent): boolean {
  const { assertion, retirements } = extract(event);
  const type = assertion?.entity.type ?? 'event';
  return retirements.length > 0 || (type !== 'event' && kindOf(type) === 'knowledge');
}

/** Quotes are looked for in `conversation`. */
export async function append(
  context: SessionContext,
  draft: EventDraft,
  conversation = context,
): Promise<Appended> {
  const ready = withFileHashes(context.services, await checked(context, draft, conversation));
  const [event] = (await context.write([ready])) as [LogEvent];
  context.followInBackground();

  let found: Partial<Appended> = {};
  try {
    if (mayCloseFacts(event)) found = await context.read((ledger) => consequences(event, ledger));
  } catch (error) {
    // The write is durable, so it is acknowledged whatever happens to derived data.
    context.notice(`The event is stored, but the index could not be read: ${messageOf(error)}`);
  }
  const { warnings: unmatched = [], ...rest } = found;
  const warnings = [...unmatched, ...context.takeNotices()];
  const masked = event.security?.redacted_paths ?? [];
  return {
    seq: event.seq,
    hash: event.hash,
    citation: formatCitation(context.id, event),
    ...(masked.length > 0 ? { masked } : {}),
    ...rest,
    ...(warnings.length > 0 ? { warnings } : {}),
  };
}

/** If one draft is refused, none is stored. */
export async function appendAll(
  context: SessionContext,
  drafts: readonly EventDraft[],
  conversation = context,
): Promise<string[]> {
  const ready: EventDraft[] = [];
  for (const draft of drafts)
    ready.push(withFileHashes(context.services, await checked(context, draft, conversation)));
  const events = await context.write(ready);
  context.followInBackground();
  return events.map((event) => formatCitation(context.id, event));
}
