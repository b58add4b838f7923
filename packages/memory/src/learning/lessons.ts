import { formatCitation } from '@zaxy/eventloom';
import { instructions, Reader, settledLessons, traps, workingCommands } from '@zaxy/lessons';
import type { Lesson as Drawn, LessonKind } from '@zaxy/lessons';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { sharedLessons, type SharedLesson } from './shared-lessons.js';

export interface Lesson {
  id: string;
  kind: 'command' | 'trap' | 'instruction';
  /** For an instruction, one of the user's own sentences. */
  text: string;
  /** How many conversations bear it out. */
  conversations: number;
  citations: string[];
  /** In personal memory: the projects in which it recurs. */
  projects?: string[];
}

export interface Lessons {
  /** Best first. */
  lessons: Lesson[];
  warnings: string[];
}

const PER_PURPOSE = 3;
/** An instruction given in a few conversations says more than a command run in many. */
const WORTH: Readonly<Record<LessonKind, number>> = { instruction: 4, trap: 2, command: 1 };

/** Every lesson that the user has neither accepted nor dismissed. */
export function drawLessons(context: SessionContext): Promise<Drawn[]> {
  if (context.services.settings.isPersonal) return sharedLessons(context);
  return context.read(async (ledger) => {
    const reader = new Reader(context.log, ledger, presentOf(ledger));
    const settled = settledLessons(reader);
    const isSettled = (id: string): boolean => settled.some((each) => each.id === id);
    const all: Drawn[] = [
      ...(await instructions(reader, settled, Infinity)),
      ...(await workingCommands(reader, isSettled, PER_PURPOSE)),
    ];
    for await (const trap of traps(reader, isSettled, 1)) all.push(trap);
    const worth = ({ kind, weight, conversations }: Drawn): number =>
      kind === 'trap' && conversations === 1 ? weight / 100 : WORTH[kind] * weight;
    return all.sort((a, b) => worth(b) - worth(a));
  });
}

export function toLesson(session: string, drawn: Drawn & Partial<SharedLesson>): Lesson {
  const { id, kind, text, conversations, events, projects } = drawn;
  const citations = drawn.citations ?? events.map((event) => formatCitation(session, event));
  return { id, kind, text, conversations, citations, ...(projects && { projects }) };
}

export async function lessons(context: SessionContext): Promise<Lessons> {
  const drawn = await drawLessons(context);
  return {
    lessons: drawn.map((each) => toLesson(context.id, each)),
    warnings: context.takeNotices(),
  };
}
