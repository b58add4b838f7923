import { sha256 } from '@zaxy/eventloom';
import { z } from 'zod';
import { idOfTurn, type ChatTurn, type History, type Question } from '../model.js';
import { readRecords, textOrNumber } from './records.js';

const Turn = z.object({ role: z.string(), content: z.string(), has_answer: z.boolean().nullish() });
const Entry = z.object({
  question_id: z.string(),
  question_type: z.string(),
  question: z.string(),
  question_date: z.string(),
  answer: textOrNumber,
  answer_session_ids: z.array(z.string()),
  haystack_dates: z.array(z.string()),
  haystack_session_ids: z.array(z.string()),
  haystack_sessions: z.array(z.array(Turn)),
});

/** The ids of gold conversations begin with `answer_`, which the product must not see. */
const opaque = (id: string | undefined): string => `c${sha256(id ?? '').slice(0, 12)}`;

/** Each question's history, and then the same without its gold conversations. */
export async function* longMemEval(path: string): AsyncIterable<History> {
  for await (const entry of readRecords(path, Entry, "one of LongMemEval's JSON files")) {
    const gold = new Set<string>();
    const turns = entry.haystack_sessions.flatMap((session, at) => {
      const conversation = opaque(entry.haystack_session_ids[at]);
      const timestamp = entry.haystack_dates[at];
      return session.map(({ role, content, has_answer: isGold }, index): ChatTurn => {
        const turn = { role, content, conversation, turn_index: index, timestamp };
        if (isGold) gold.add(idOfTurn(turn));
        return turn;
      });
    });
    const conversations = entry.answer_session_ids.map(opaque);
    const question: Question = {
      id: entry.question_id,
      type: entry.question_type,
      text: entry.question,
      now: entry.question_date,
      kind: entry.question_id.endsWith('_abs') ? 'abstention' : 'answerable',
      answer: entry.answer,
      evidence: [...gold].map((id) => [id]),
      conversations,
    };
    yield { content: { turns }, questions: [question] };
    if (question.kind === 'abstention') continue;
    yield {
      content: { turns: turns.filter((turn) => !conversations.includes(turn.conversation)) },
      questions: [{ ...question, kind: 'removed' }],
    };
  }
}
