import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { invalidRequest } from '@zaxy/eventloom';
import { z } from 'zod';
import type { Content, History, Question } from '../model.js';
import { readRecords } from './records.js';

const QUESTIONS = 'questions.jsonl';

const Line = z.object({
  query: z.string().trim().min(1),
  type: z.string().default('question'),
  evidence: z.array(z.array(z.string().min(1)).min(1)),
});

function projectsIn(dataset: string): string[] {
  const isProject = (folder: string): boolean => existsSync(join(folder, QUESTIONS));
  if (isProject(dataset)) return [dataset];
  const names = existsSync(join(dataset, '/')) ? readdirSync(dataset).sort() : [];
  const projects = names.map((name) => join(dataset, name)).filter(isProject);
  if (projects.length > 0) return projects;
  throw invalidRequest(
    `${dataset} holds no project.`,
    `Name a folder that has ${QUESTIONS}, or a folder of such folders.`,
  );
}

function transcriptsOf(project: string): Content {
  const [folder, archive] = [join(project, 'transcripts'), join(project, 'transcripts.tar.xz')];
  if (existsSync(folder)) return { files: [folder] };
  if (existsSync(archive)) return { archive };
  throw invalidRequest(
    `${project} has no transcripts.`,
    'Put them in transcripts/ or transcripts.tar.xz.',
  );
}

async function questionsOf(folder: string): Promise<Question[]> {
  const [project, questions] = [basename(folder), [] as Question[]];
  const kind = 'JSON Lines such as {"query": "Which cache?", "evidence": [["chose Redis"]]}';
  for await (const { query, type, evidence } of readRecords(join(folder, QUESTIONS), Line, kind)) {
    questions.push({
      id: `${project}-${questions.length + 1}`,
      type,
      project,
      text: query,
      kind: evidence.length > 0 ? 'answerable' : 'abstention',
      evidence: [],
      phrases: evidence,
    });
  }
  return questions;
}

/** Real projects, each with all its conversations in one session. */
export async function* realHistories(dataset: string): AsyncIterable<History> {
  for (const project of projectsIn(dataset))
    yield { content: transcriptsOf(project), questions: await questionsOf(project) };
}
