import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { invalidRequest } from '@zaxy/eventloom';
import { idOfTurn, type ChatTurn, type History, type Question } from '../model.js';
import { codingProject } from './coding.js';
import { realHistories } from './histories.js';
import { locomo } from './locomo.js';
import { longMemEval } from './longmemeval.js';
import { readQuestions } from './questions-file.js';

export interface WorkloadOptions {
  /** `histories`, `longmemeval`, `locomo`, `transcripts` or `coding`. */
  workload: string;
  /** The data set's file, or the folder of transcripts or of projects. */
  dataset?: string;
  /** The questions for `transcripts`. Default: those that ship with this package. */
  queriesFile?: string;
  /** Ask only the first so many. */
  questions?: number;
  /** Put all histories in one session. */
  pooled?: boolean;
  /** For `coding`. Default: 1. */
  seed?: number;
}

type Histories = AsyncIterable<History> | Iterable<History>;

const SHIPPED_QUESTIONS = new URL('../../questions/transcripts.jsonl', import.meta.url);

function datasetOf({ workload, dataset }: WorkloadOptions): string {
  if (dataset) return resolve(dataset);
  throw invalidRequest(`The workload ${workload} needs its data.`, 'Name it with --dataset.');
}

async function* transcripts(options: WorkloadOptions): AsyncIterable<History> {
  const questions = await readQuestions(options.queriesFile ?? fileURLToPath(SHIPPED_QUESTIONS));
  yield { content: { files: [datasetOf(options)] }, questions };
}

const WORKLOADS = new Map<string, (options: WorkloadOptions) => Histories>([
  ['histories', (options) => realHistories(datasetOf(options))],
  ['longmemeval', (options) => longMemEval(datasetOf(options))],
  ['locomo', (options) => locomo(datasetOf(options))],
  ['transcripts', transcripts],
  ['coding', ({ seed = 1 }) => [codingProject(seed)]],
]);

const isCounted = ({ kind }: Question): boolean => kind !== 'removed';

async function* firstQuestions(histories: Histories, count: number): AsyncIterable<History> {
  let left = count;
  for await (const history of histories) {
    if (!history.questions.some(isCounted)) yield history;
    else if (left <= 0) return;
    else yield { ...history, questions: history.questions.slice(0, left) };
    left -= history.questions.filter(isCounted).length;
  }
}

async function* pool(histories: Histories): AsyncIterable<History> {
  const turns = new Map<string, ChatTurn>();
  const questions: Question[] = [];
  for await (const history of histories) {
    if (!('turns' in history.content)) yield history;
    else if (history.questions.some(isCounted)) {
      for (const turn of history.content.turns) turns.set(idOfTurn(turn), turn);
      questions.push(...history.questions);
    }
  }
  if (turns.size > 0) yield { content: { turns: [...turns.values()] }, questions };
}

export function readWorkload(options: WorkloadOptions): AsyncIterable<History> {
  const read = WORKLOADS.get(options.workload);
  if (!read) {
    throw invalidRequest(
      `There is no workload ${JSON.stringify(options.workload)}.`,
      `Choose one of ${[...WORKLOADS.keys()].join(', ')}.`,
    );
  }
  const histories = options.pooled ? pool(read(options)) : read(options);
  return firstQuestions(histories, options.questions ?? Infinity);
}

/** For progress: it takes a pass over the data, which also finds a bad record before any work. */
export async function countQuestions(options: WorkloadOptions): Promise<number> {
  let count = 0;
  for await (const { questions } of readWorkload(options)) count += questions.length;
  if (count > 0) return count;
  throw invalidRequest('The workload has no questions.', 'Check the file that you named.');
}
