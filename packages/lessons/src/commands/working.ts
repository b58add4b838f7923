import { lessonId, type Lesson } from '../base/lesson.js';
import type { Reader } from '../base/reader.js';
import { groupBy, newestFirst, onePerConversation, weigher } from '../base/sighting.js';
import { JOB_RUNS, type JobRun, type Purpose } from '../base/tables.js';
import { foldersIn } from './jobs.js';

export interface CommandLesson extends Lesson {
  purpose: Purpose;
  program: string | undefined;
}

const AIMS: Readonly<Record<Purpose, string>> = {
  test: 'To test',
  check: 'To run the checks',
  lint: 'To lint',
  typecheck: 'To check types',
  format: 'For formatting',
  build: 'To build',
  run: 'To run',
};
const READ_RUNS = 1500;
const HALF_LIFE = 15;
/** Of two that are used about as much, the one with fewer arguments covers more. */
const [PER_WORD, PER_FOLDER] = [0.9, 0.4];
/** Beside the best command for a purpose, one that weighs less than this share of it is a one-off. */
const RIVAL_SHARE = 0.25;
const CITED_RUNS = 3;

interface Candidate {
  last: JobRun;
  /** One passing run for each conversation, newest first. */
  passes: JobRun[];
  weight: number;
}

function candidatesOf(runs: readonly JobRun[]): Candidate[] {
  const weigh = weigher(runs, HALF_LIFE);
  return [...groupBy(runs, ({ job }) => [job]).values()]
    .flatMap((own) => {
      const [last] = own.sort(newestFirst);
      if (!last?.passed) return [];
      const passes = onePerConversation(own.filter(({ passed }) => passed));
      const breadth =
        PER_WORD ** last.job.split(' ').length * PER_FOLDER ** foldersIn(last.job).length;
      return { last, passes, weight: weigh(passes) * breadth };
    })
    .sort((a, b) => b.weight - a.weight || newestFirst(a.last, b.last));
}

/** The commands whose latest run passed, the most used of late first. */
export async function workingCommands(
  reader: Reader,
  isSettled: (id: string) => boolean,
  perProgram: number,
): Promise<CommandLesson[]> {
  const lessons: CommandLesson[] = [];
  for (const { last, passes, weight } of candidatesOf(reader.newest(JOB_RUNS, READ_RUNS))) {
    const { job, purpose } = last;
    const id = lessonId('command', job);
    const rivals = lessons.filter((each) => each.purpose === purpose);
    const isOneOff = weight < RIVAL_SHARE * (rivals[0]?.weight ?? 0);
    const forms = rivals.filter(({ program }) => program === job.split(' ', 1)[0]);
    if (forms.length === perProgram || isOneOff || isSettled(id)) continue;
    const runs = await reader.read(passes.slice(0, CITED_RUNS).map(({ seq }) => seq));
    if (runs.length === 0) continue;
    const [text, events] = [`${AIMS[purpose]}: \`${job}\``, runs.map(({ event }) => event)];
    const conversations = passes.length;
    lessons.push({
      id,
      kind: 'command',
      text,
      conversations,
      events,
      weight,
      purpose,
      program: job.split(' ', 1)[0],
    });
  }
  return lessons;
}
