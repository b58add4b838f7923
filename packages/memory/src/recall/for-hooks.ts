import { join } from 'node:path';
import type { RecallRequest } from '@zaxy/agents';
import { buildCheckout } from '@zaxy/checkout';
import { ifPossible, sha256 } from '@zaxy/eventloom';
import type { Hit } from '@zaxy/retrieval';
import { currentBranch, readState, writeState } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { briefing } from './briefing.js';
import { find, toFindRequest } from './find.js';

/** What a conversation has in its context. */
interface Seen {
  /** It holds its own events after this one. Those before it were compacted away. */
  since: number;
  shown: number[];
}

const START_TOKENS = 2000;
const PROMPT_TOKENS = 800;
const PROMPT_HITS = 8;
/** The conversation's own turns match its next prompt best, and are passed over. */
const SEARCHED_HITS = 30;
const LEAST_SUPPORT_SHARE = 0.5;
const REMEMBERED_SHOWN = 500;
/** A prompt with fewer key words, such as "yes" or "go on", asks nothing of memory. */
const MIN_TERMS = 2;
/** That a short order such as "run the tests" was given before is no news. */
const MAX_ORDER_TERMS = 3;
const INTRODUCTION =
  "From Zaxy, this project's memory. Each line is a record of earlier work, with its citation.";

function seenPath({ indexPath }: SessionContext, conversation = ''): string {
  return join(indexPath, 'seen', sha256(conversation).slice(0, 32));
}

/** On a disk that is read-only or full, a line may be shown twice. */
function noteSeen(path: string, seen: Seen): void {
  ifPossible(() => writeState(path, seen));
}

async function atStart(
  context: SessionContext,
  reason: string,
  conversation: string | undefined,
): Promise<string> {
  const continues = reason === 'compact' || reason === 'resume';
  const { text, notice, shown, upTo } = await briefing(
    context,
    START_TOKENS,
    continues ? conversation : undefined,
  );
  if (upTo === 0) return '';
  const path = seenPath(context, conversation);
  const since = reason === 'resume' ? (readState<Seen>(path)?.since ?? 0) : upTo;
  noteSeen(path, { since, shown });
  return shown.length > 0 ? text : notice.trimEnd();
}

/** Nobody asked for these lines, so one good hit must not bring in others that share only "fix". */
function withoutChanceMatches(hits: readonly Hit[]): Hit[] {
  const floor = LEAST_SUPPORT_SHARE * Math.max(0, ...hits.map(({ support }) => support));
  const isOverturned = hits.some(({ support, caveat }) => support >= floor && caveat);
  // What overturned a hit may share no word with the prompt.
  return hits.filter(
    ({ support, signals }) => support >= floor || (isOverturned && signals.followsMatch),
  );
}

async function atPrompt(
  context: SessionContext,
  query: string,
  conversation: string | undefined,
): Promise<string> {
  const request = toFindRequest(query, SEARCHED_HITS, { localOnly: true });
  const found = await context.read((ledger) => find(context, ledger, request));
  const terms = found.termWeights.size;
  if (terms < MIN_TERMS) return '';

  const path = seenPath(context, conversation);
  const { since = 0, shown = [] } = readState<Seen>(path) ?? {};
  const isNews = ({ event, passage }: Hit): boolean => {
    const isOwn = conversation !== undefined && passage.conversation === conversation;
    const isEcho = passage.role === 'user' && passage.text === query;
    return isOwn ? event.seq <= since && !isEcho : !isEcho || terms > MAX_ORDER_TERMS;
  };
  const hits = withoutChanceMatches(found.hits.filter(isNews))
    .slice(0, PROMPT_HITS)
    .filter(({ event }) => !shown.includes(event.seq));
  if (hits.length === 0) return '';

  const { repository } = context.services.settings;
  const { prompt, quality } = buildCheckout({
    session: context.id,
    query,
    found: { ...found, hits },
    workingSet: [],
    maxTokens: PROMPT_TOKENS,
    branch: repository && currentBranch(repository),
    warnings: [],
    detail: false,
  });
  if (quality.answerability !== 'answer_from_memory') return '';
  const nowShown = [...shown, ...hits.map(({ event }) => event.seq)];
  noteSeen(path, { since, shown: nowShown.slice(-REMEMBERED_SHOWN) });
  await context.recordActivity('memory.checkout.completed', { activity: 'checkout' }, false);
  const notice = hits.some(({ untrusted }) => untrusted) ? context.trust.notice() : undefined;
  return notice ? `${notice}\n${prompt}` : prompt;
}

/** What a hook puts before the model: often nothing. It opens no store and runs no model. */
export async function recall(context: SessionContext, request: RecallRequest): Promise<string> {
  const text =
    request.kind === 'start'
      ? await atStart(context, request.reason, request.conversation)
      : await atPrompt(context, request.query, request.conversation);
  return text && `${INTRODUCTION}\n${text}`;
}
