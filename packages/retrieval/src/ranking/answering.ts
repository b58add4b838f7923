// A passage can hold every word of a question and still not answer it.
import type { Hit } from '../contracts.js';
import { GIVES_REMEDY, LACKS_ANSWER, TELLS_OF_ERROR } from '../cues.js';
import { KINDS } from '../passages/kinds.js';
import { TRAITS } from '../passages/traits.js';
import type { Findings } from './signals.js';
import type { Support } from './support.js';

/** Just short of the support at which a checkout calls itself an answer. */
export const PARTIAL = 0.55;
const OPENING_CHARACTERS = 200;
/** A longer reply may begin by saying what it lacks, and go on to what it has. */
const SHORT_REPLY = 600;
const QUESTIONS = /[^.!?。？\n]*(?:\.(?=\S)[^.!?。？\n]*)*[?？]/g;
const MAX_PROMPT_CHARACTERS = 2000;

const lacksAnswer = ({ passage: { role, text } }: Hit): boolean =>
  role === 'assistant' &&
  text.length < SHORT_REPLY &&
  LACKS_ANSWER.test(text.slice(0, OPENING_CHARACTERS));

function isRemedy({ event: { seq }, passage }: Hit, { table, graph }: Findings): boolean {
  const kind = table.columns.kind[seq];
  if (kind === KINDS.codeEdit || kind === KINDS.proseEdit) return graph?.linked.has(seq) ?? false;
  if (passage.role === 'tool' && kind !== KINDS.message && kind !== KINDS.report) return false;
  return GIVES_REMEDY.test(passage.text);
}

/** Lowers the support of questions, and of errors that come without their fix. */
export function withHonestSupport(
  hits: readonly Hit[],
  findings: Findings,
  support: Support,
): Hit[] {
  const { table, question, lexical } = findings;
  const bySeq = new Map(hits.map((hit) => [hit.event.seq, hit]));
  const isAnswered = (prompt: number): boolean => {
    const seq = table.replyTo(prompt);
    const reply = bySeq.get(seq);
    return reply ? !lacksAnswer(reply) : seq !== 0 && !lexical.echoes.has(prompt);
  };
  const isMended = ({ passage: { conversation }, event }: Hit): boolean =>
    hits.some(
      (other) =>
        other.passage.conversation === conversation &&
        other.event.seq >= event.seq &&
        isRemedy(other, findings),
    );
  const honest = (hit: Hit): number => {
    const {
      event: { seq },
      passage,
    } = hit;
    if (lacksAnswer(hit)) return 0;
    if (table.columns.kind[seq] === KINDS.prompt && !passage.speaker && !isAnswered(seq)) {
      if (lexical.echoes.has(seq)) return 0;
      if (table.has(seq, TRAITS.asks) && passage.text.length < MAX_PROMPT_CHARACTERS)
        return Math.min(hit.support, support.ofStatement(seq, passage.text.replace(QUESTIONS, '')));
    }
    if (hit.support <= PARTIAL) return hit.support;
    const isRepeat =
      question.seeksFix &&
      table.columns.kind[seq] !== KINDS.none &&
      (passage.role === 'tool' || TELLS_OF_ERROR.test(passage.text)) &&
      !isMended(hit);
    return isRepeat ? PARTIAL : hit.support;
  };
  return hits.map((hit) => {
    const rated = honest(hit);
    // The question that was just put is in the agent's context already.
    const isPending = rated === 0 && lexical.echoes.has(hit.event.seq);
    return rated === hit.support && !isPending
      ? hit
      : { ...hit, support: rated, ...(isPending && { paragraphs: [] }) };
  });
}
