import { formatCitation, invalidRequest, ZaxyError, type LogEvent } from '@zaxy/eventloom';
import { DISMISSAL_EVENT, sentenceKey } from '@zaxy/lessons';
import { clip } from '@zaxy/text';
import type { SessionContext } from '../context/context.js';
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

/** Makes a lesson a standing rule, in its own words or in `wording`. */
export async function acceptLesson(
  context: SessionContext,
  id: string,
  wording?: string,
): Promise<LessonSettled> {
  if (wording?.trim() === '')
    throw invalidRequest('The rule is empty.', 'Give its words, or leave them out.');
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
