// A passage can hold every word of a question and still not answer it.
import type { Hit } from '../contracts.js';
import { GIVES_REMEDY, INQUIRES, LACKS_ANSWER, SENTENCE_BREAK, TELLS_OF_ERROR } from '../cues.js';
import { isEdit, KINDS } from '../passages/kinds.js';
import type { Findings } from './findings.js';
import type { QuestionCoverage } from './question-coverage.js';

/** Just short of the support at which a checkout calls itself an answer. */
export const PARTIAL = 0.55;
/** Under the support at which it calls itself a partial match. */
const UNRELATED = 0.3;
const OPENING_CHARACTERS = 200;
/** A longer reply may begin by saying what it lacks, and go on to what it has. */
const SHORT_REPLY = 600;
/** An order in the form of a question. It is evidence of what the user wants. */
const REQUESTS = /\b(?:(?:can|could|would|will|should) (?:you|we)|let['’]?s|please)\b/i;
const MAX_PROMPT_CHARACTERS = 2000;

export function cappedAt(hit: Hit, most: number): Pick<Hit, 'support' | 'maxSupport'> {
  const maxSupport = Math.min(most, hit.maxSupport ?? 1);
  return { support: Math.min(hit.support, maxSupport), maxSupport };
}

const lacksAnswer = ({ passage: { role, text } }: Hit): boolean =>
  role === 'assistant' &&
  text.length < SHORT_REPLY &&
  LACKS_ANSWER.test(text.slice(0, OPENING_CHARACTERS));

function isRemedy({ event: { seq }, passage }: Hit, { table, graph }: Findings): boolean {
  const kind = table.columns.kind[seq];
  if (isEdit(kind ?? 0)) return graph?.linked.has(seq) ?? false;
  if (passage.role === 'tool' && kind !== KINDS.message && kind !== KINDS.report) return false;
  return GIVES_REMEDY.test(passage.text);
}

/** A commit shares `src` and `index` with any path, and tells nothing of a file that it never met. */
function isOfOtherFile({ event: { seq }, passage }: Hit, { table, commits }: Findings): boolean {
  if (!commits?.paths.length || !table.isCommit(seq) || commits.strengths.has(seq)) return false;
  return !commits.paths.some((path) => passage.text.includes(path));
}

/** Lowers the support of questions, and of errors that come without their fix. */
export function withHonestSupport(
  hits: readonly Hit[],
  findings: Findings,
  coverage: QuestionCoverage,
): Hit[] {
  const { table, question, lexical } = findings;
  const bySeq = new Map(hits.map((hit) => [hit.event.seq, hit]));
  const replyTo = ({ event }: Hit): Hit | undefined => {
    const reply = bySeq.get(table.replyTo(event.seq));
    return reply && !lacksAnswer(reply) ? reply : undefined;
  };
  /** What a prompt tells, where it mostly asks. */
  const statedIn = ({ event: { seq }, passage: { text, speaker } }: Hit): string | undefined => {
    if (table.columns.kind[seq] !== KINDS.prompt || speaker) return undefined;
    if (lexical.echoes.has(seq)) return '';
    if (text.length > MAX_PROMPT_CHARACTERS) return undefined;
    const sentences = text.split(SENTENCE_BREAK);
    const stated = sentences.filter((sentence) => !INQUIRES.test(sentence));
    const isAnswered = table.replyTo(seq) !== 0;
    const asks = isAnswered
      ? stated.length === 0 && !REQUESTS.test(text)
      : stated.length < sentences.length;
    return asks ? stated.join(' ') : undefined;
  };
  // A question's words belong to its answer.
  const lent = new Map<Hit, number>();
  const own = hits.map((hit) => {
    const stated = hit.support > 0 ? statedIn(hit) : undefined;
    if (stated === undefined) return lacksAnswer(hit) ? 0 : hit.support;
    const reply = replyTo(hit);
    if (reply) lent.set(reply, hit.support);
    return Math.min(hit.support, coverage.ofStatement(hit.event.seq, stated));
  });
  const isMended = ({ passage: { conversation }, event }: Hit): boolean =>
    hits.some(
      (other) =>
        other.passage.conversation === conversation &&
        other.event.seq >= event.seq &&
        isRemedy(other, findings),
    );
  const isBareError = (hit: Hit): boolean =>
    question.seeksFix &&
    table.columns.kind[hit.event.seq] !== KINDS.none &&
    !table.isCommit(hit.event.seq) &&
    (hit.passage.role === 'tool' || TELLS_OF_ERROR.test(hit.passage.text)) &&
    !isMended(hit);
  return hits.map((hit, at) => {
    if (isOfOtherFile(hit, findings)) return { ...hit, ...cappedAt(hit, UNRELATED) };
    if (findings.commits?.offTopic.has(hit.event.seq)) return { ...hit, ...cappedAt(hit, PARTIAL) };
    const rated = { ...hit, support: Math.max(own[at] ?? 0, lent.get(hit) ?? 0) };
    if (rated.support >= hit.support && !lexical.echoes.has(hit.event.seq))
      return isBareError(hit) ? { ...rated, ...cappedAt(rated, PARTIAL) } : rated;
    // The question that was just put is in the agent's context already.
    const isJustPut = hit.event.payload.provisional === true && statedIn(hit) === '';
    const isPending = (isJustPut || lexical.echoes.has(hit.event.seq)) && !replyTo(hit);
    return { ...rated, maxSupport: rated.support, ...(isPending && { paragraphs: [] }) };
  });
}
