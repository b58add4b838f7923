import type { LogEvent } from '@zaxy/eventloom';
import { digest } from '@zaxy/projection';

export type LessonKind = 'command' | 'trap' | 'instruction';

export interface Lesson {
  /** Stays the same while the lesson gains evidence. */
  id: string;
  kind: LessonKind;
  text: string;
  /** How many conversations bear it out. */
  conversations: number;
  /** The events that it rests on. The first one holds its text. */
  events: LogEvent[];
  /** Comparable within one kind. */
  weight: number;
}

const ID_LENGTH = 8;

export function lessonId(kind: LessonKind, subject: string): string {
  return digest(kind, subject).slice(0, ID_LENGTH);
}
