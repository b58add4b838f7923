import {
  EDITS_IN,
  isScripted,
  namedBy,
  subjectOf,
  type Reader,
  type Standing,
} from '@zaxy/lessons';
import { textField } from '@zaxy/projection';
import { KINDS } from '@zaxy/retrieval/internal';

/** Where a conversation is in the index. */
export interface Span {
  /** Its exchanges, in order. */
  exchanges: number[];
  start: number;
  end: number;
}

export interface Conversation extends Span {
  id: string | undefined;
  branch: string | undefined;
  /** The first prompt or plan that names a subject, or else the first of all. */
  asked: Standing;
  reply: Standing | undefined;
  /** Whether it is more than a script's run or a word or two. */
  isReal: boolean;
}

const READ_PROMPTS = 4;

/** Those that may teach, the one that ended last first. An import may bring old ones late. */
export function conversationSpans(reader: Reader): Span[] {
  const { exchanges, conversationOf, columns } = reader.table;
  const spans = new Map<number, Span>();
  exchanges.requests.forEach((request, exchange) => {
    if (!reader.counts(request)) return;
    const [talk = 0, start = 0] = [conversationOf[request], columns.time[request]];
    const span = spans.get(talk) ?? { exchanges: [], start, end: start };
    span.exchanges.push(exchange);
    span.end = Math.max(span.end, start, columns.time[exchanges.replies[exchange] ?? 0] ?? 0);
    spans.set(talk, span);
  });
  return [...spans.values()].reverse().sort((a, b) => b.end - a.end);
}

export function lastPassage({ table }: Reader, { exchanges }: Span): number {
  let last = table.exchanges.requests[exchanges.at(-1) ?? 0] ?? 0;
  while (table.next[last]) last = table.next[last] ?? 0;
  return last;
}

function namesSubject({ passage: { text, form, role } }: Standing): boolean {
  const subject = subjectOf(text.slice(0, 400));
  return (
    (role === 'user' || form === 'plan') && subject.wordCount > 1 && namedBy(subject).length > 0
  );
}

export async function readConversation(
  reader: Reader,
  span: Span,
): Promise<Conversation | undefined> {
  const { table, ledger } = reader;
  const { requests, replies } = table.exchanges;
  const openings = span.exchanges.slice(0, READ_PROMPTS).flatMap((exchange) => {
    const plan = table.stepsOf(exchange).find((seq) => table.columns.kind[seq] === KINDS.plan);
    return [requests[exchange] ?? 0, plan ?? 0];
  });
  let [first, named] = [] as (Standing | undefined)[];
  for (const seq of openings) {
    const turn = named ? undefined : await reader.one(seq);
    first ??= turn;
    named ??= turn && namesSubject(turn) ? turn : undefined;
  }
  const asked = named ?? first;
  if (!asked) return undefined;

  const closing = span.exchanges.map((exchange) => replies[exchange] ?? 0).findLast(Boolean);
  const reply = closing === asked.event.seq ? undefined : await reader.one(closing ?? 0);
  const [last] = await reader.peek([lastPassage(reader, span)]);
  const { seq } = asked.event;
  const hasEdits = EDITS_IN.has(ledger.map, table.columns.conversation[seq] ?? 0);
  return {
    ...span,
    id: asked.passage.conversation,
    branch: textField((last ?? asked.event).payload, 'git_branch'),
    asked,
    reply,
    isReal: (hasEdits || named !== undefined) && !isScripted(reader, seq),
  };
}

/** Each costs a few reads of the log, and a script may have run thousands of times. */
const PASSED_OVER = 300;

/** Up to `count` conversations of real work. Where there is none, whatever there is. */
export async function realConversations(
  reader: Reader,
  spans: readonly Span[],
  count: number,
): Promise<Conversation[]> {
  const [real, minor] = [[] as Conversation[], [] as Conversation[]];
  const isPersons = ({ exchanges: [first = 0] }: Span): boolean =>
    !isScripted(reader, reader.table.exchanges.requests[first] ?? 0);
  for (const span of spans.some(isPersons) ? spans.filter(isPersons) : spans.slice(0, count)) {
    const conversation = await readConversation(reader, span);
    if (conversation) (conversation.isReal ? real : minor).push(conversation);
    if (real.length === count || minor.length === PASSED_OVER) break;
  }
  return real.length > 0 ? real : minor.slice(0, count);
}
