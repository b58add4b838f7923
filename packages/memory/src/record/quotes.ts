import { formatCitation, invalidRequest, isObject, splitCitation } from '@zaxy/eventloom';
import { tryParseCitation, type EventDraft, type LogEvent } from '@zaxy/eventloom';
import { humanTurns, isHumanTurn, Reader, unquoted } from '@zaxy/lessons';
import { extract, type Ledger } from '@zaxy/projection';
import {
  APPENDED,
  isAgentsRule,
  LATEST_TURN,
  quotesOf,
  stillHolds,
  type Quote,
} from '@zaxy/projection/internal';
import { clip } from '@zaxy/text';
import { presentOf } from '../base/present.js';
import { unprefixed } from '../context/cited.js';
import type { SessionContext } from '../context/context.js';
import { textsOf } from '../history/payload-text.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { mayRetire } from './only-retires.js';

const MAX_QUOTES = 20;
const SEARCHED_TURNS = 20;
const LEAST_BYTES = 7;
/** The answer to a menu was once stored as a tool's call. */
const MAY_READ_AS_TURN = /^(?:transcript\.turn|tool\.call\.completed)$/;
const NOTHING_STORED = 'Nothing was stored.';

/** A prompt shows a text on one line, and a model may straighten its quotation marks. */
const plain = (text: string): string =>
  text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, ' ').trim();

const holds = (whole: string, part: string): boolean =>
  plain(part) !== '' && plain(whole).includes(plain(part));

/** A letter or a word is in nearly any turn, and shows nothing. */
function isTelling(whole: string, text: string): boolean {
  const part = plain(text);
  return part === plain(whole) || Buffer.byteLength(part) >= LEAST_BYTES;
}

function isUsers(event: LogEvent, ledger: Ledger, text: string): boolean {
  const lifetime = ledger.lifetime(event);
  const { passage } = lifetime;
  const stands =
    stillHolds(lifetime, presentOf(ledger)) &&
    !ledger.untrusted(event.seq) &&
    !ledger.isUndone(event.seq);
  if (!passage || !stands || !isHumanTurn(event, passage)) return false;
  return holds(unquoted(passage), text) && isTelling(passage.text, text);
}

async function latestTurn(context: SessionContext, text: string): Promise<LogEvent> {
  const turn = await context.read(async (ledger) => {
    const reader = new Reader(context.log, ledger, presentOf(ledger));
    const turns = await reader.peek(humanTurns(reader, SEARCHED_TURNS));
    return turns.find((event) => isUsers(event, ledger, text));
  });
  if (turn) return turn;
  throw invalidRequest(
    `None of the user's last ${SEARCHED_TURNS} recorded turns says ${JSON.stringify(clip(text, 80))}. ${NOTHING_STORED}`,
    'Copy a few of their words exactly. If this client records no turns, leave out quotes.',
  );
}

async function quotedEvent(
  context: SessionContext,
  { citation, text }: Quote,
  isRule: boolean,
): Promise<LogEvent> {
  const event = await (citation === LATEST_TURN
    ? latestTurn(context, text)
    : resolveCitation(context, citation));
  const texts = [
    extract(event).passage?.text ?? '',
    ...textsOf(event.payload).map((each) => each.text),
  ];
  if (!texts.some((each) => holds(each, text))) {
    throw invalidRequest(
      `${citation} does not say ${JSON.stringify(clip(text, 80))}. ${NOTHING_STORED}`,
      'Copy the words exactly, misspellings too, or cite the event that has them.',
    );
  }
  if (isRule && !(await context.read((ledger) => isUsers(event, ledger, text)))) {
    throw invalidRequest(
      `A rule may quote only what the user typed, and in ${citation} those words are not that. ${NOTHING_STORED}`,
      'Quote a few words at least, of a turn that a client recorded, outside anything pasted. Or record a decision instead.',
    );
  }
  return event;
}

/** The quote as `context` is to store it, once it was found in `there`. */
async function checkedQuote(
  context: SessionContext,
  there: SessionContext,
  quote: Quote,
  isRule: boolean,
): Promise<Quote & { found_in?: string }> {
  const citation = formatCitation(there.id, await quotedEvent(there, quote, isRule));
  // Whatever reads `citation` takes its number for one of this log's.
  if (there !== context) return { ...quote, citation: LATEST_TURN, found_in: citation };
  return quote.citation === LATEST_TURN ? { ...quote, citation } : quote;
}

/** Each quote without its prefix, and the workspace that this named. */
function placedQuotes({
  quotes,
}: EventDraft['payload']): [Quote, string | undefined][] | undefined {
  const given: unknown[] = Array.isArray(quotes) ? quotes : [];
  const cited = given.map((each) =>
    isObject(each) && typeof each.citation === 'string' ? each.citation : '',
  );
  const local = given.map(
    (each, at) => isObject(each) && { ...each, citation: unprefixed(cited[at]) },
  );
  return quotesOf({ quotes: local })?.map((quote, at) => [
    quote,
    splitCitation(cited[at] ?? '')?.project,
  ]);
}

/** Refuses a fact whose quotes are not in the events that they cite, by default in `conversation`. */
export async function withCheckedQuotes(
  context: SessionContext,
  draft: EventDraft,
  conversation: SessionContext,
): Promise<EventDraft> {
  const given = placedQuotes(draft.payload);
  if (!given) return draft;
  if (given.length > MAX_QUOTES)
    throw invalidRequest(`A fact may have ${MAX_QUOTES} quotes at most.`, 'Keep the clearest few.');
  const isRule = draft.type === 'rule.declared' || context.services.settings.isPersonal;
  const quotes: Quote[] = [];
  for (const [quote, project] of given) {
    const check = (there: SessionContext): Promise<Quote> =>
      checkedQuote(context, there, quote, isRule);
    const session = tryParseCitation(quote.citation)?.session;
    const { workspaces } = context.services;
    quotes.push(
      await (project
        ? workspaces.visit(context, { project, session }, check)
        : check(conversation)),
    );
  }
  return { ...draft, payload: { ...draft.payload, quotes } };
}

/** An agent may name any actor and copy any field, so what could pass for the user's doing is marked. */
export function markedAsAppended({ services }: SessionContext, draft: EventDraft): EventDraft {
  const { type, payload } = draft;
  const isRule = type === 'rule.declared';
  const passesAsCaptured =
    payload.record_id !== undefined && (isRule || MAY_READ_AS_TURN.test(type));
  // In personal memory a preference reaches every project, as a rule does.
  const instructs = isRule || services.settings.isPersonal;
  const passesAsUsers = instructs && !quotesOf(payload) && !isAgentsRule(draft);
  const isMarked =
    services.source === 'mcp'
      ? passesAsCaptured || passesAsUsers || mayRetire(draft)
      : services.source === 'cli' && passesAsCaptured;
  return isMarked ? { ...draft, payload: { ...payload, entered_via: APPENDED } } : draft;
}
