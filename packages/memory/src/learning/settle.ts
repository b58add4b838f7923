import { formatCitation, invalidRequest, ZaxyError, type LogEvent } from '@zaxy/eventloom';
import { DISMISSAL_EVENT, sentenceKey } from '@zaxy/lessons';
import { textField } from '@zaxy/projection';
import { isAgentsRule, stillHolds } from '@zaxy/projection/internal';
import { clip } from '@zaxy/text';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolveCitation } from '../history/resolve-citation.js';
import { append, type Appended } from '../record/append.js';
import { drawLessons, toLesson, type Lesson } from './lessons.js';

export interface LessonSettled extends Appended {
  lesson: Lesson;
  /** The rule that an accepted lesson became. */
  rule?: string;
}

async function findLesson(context: SessionContext, id: string): Promise<Lesson> {
  const found = (await drawLessons(context)).find((each) => each.id === id.trim().toLowerCase());
  if (found) return toLesson(context.id, found);
  throw new ZaxyError('not_found', `There is no lesson ${JSON.stringify(clip(id, 40))}.`, {
    remediation:
      'Copy an id from `zaxy memory lessons`. One that was accepted or dismissed is no longer listed.',
  });
}

/** The user declares in their own name what an agent had recorded, which then counts as theirs. */
async function acceptAgentsRule(
  context: SessionContext,
  citation: string,
  wording: string | undefined,
): Promise<LessonSettled> {
  const event = await resolveCitation(context, citation);
  const [text, cited] = [textField(event.payload, 'rule'), formatCitation(context.id, event)];
  const holds = await context.read((ledger) =>
    stillHolds(ledger.lifetime(event), presentOf(ledger)),
  );
  if (!text || !holds || !isAgentsRule(event))
    throw invalidRequest(
      `${citation} is not a current rule that an agent recorded.`,
      '`zaxy sync --status` lists those that wait for you.',
    );
  const rule = wording?.trim() ?? text;
  const payload = { rule, supersedes: cited };
  const lesson: Lesson = {
    id: citation,
    kind: 'instruction',
    text,
    conversations: 1,
    citations: [cited],
  };
  return {
    ...(await append(context, { type: 'rule.declared', actor: 'user', payload })),
    lesson,
    rule,
  };
}

/** Makes a lesson, or an agent's rule by its citation, a standing rule, in its own words or in `wording`. */
export async function acceptLesson(
  context: SessionContext,
  id: string,
  wording?: string,
): Promise<LessonSettled> {
  if (wording?.trim() === '')
    throw invalidRequest('The rule is empty.', 'Give its words, or leave them out.');
  if (/[#/]/.test(id)) return acceptAgentsRule(context, id, wording);
  const lesson = await findLesson(context, id);
  const { kind, text, citations } = lesson;
  const rule = wording?.trim() ?? text;
  const quotes = kind === 'instruction' ? [{ citation: citations[0], text }] : undefined;
  const payload = { rule, lesson_id: lesson.id, quotes };
  return {
    ...(await append(context, { type: 'rule.declared', actor: 'user', payload })),
    lesson,
    rule,
  };
}

/** Hides a lesson for good. The event holds none of its text, which so stays erasable. */
export async function dismissLesson(context: SessionContext, id: string): Promise<LessonSettled> {
  const lesson = await findLesson(context, id);
  const payload = { lesson_id: lesson.id, sha256: sentenceKey(lesson.text) };
  const [event] = (await context.write([{ type: DISMISSAL_EVENT, actor: 'user', payload }])) as [
    LogEvent,
  ];
  return { seq: event.seq, hash: event.hash, citation: formatCitation(context.id, event), lesson };
}
