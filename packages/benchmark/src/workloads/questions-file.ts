import { z } from 'zod';
import type { Question } from '../model.js';
import { readRecords, textOrNumber } from './records.js';

const Line = z.object({
  id: textOrNumber.optional(),
  type: z.string().default('question'),
  query: z.string().trim().min(1),
  now: z.string().optional(),
  as_of: z.string().optional(),
  answerable: z.boolean().default(true),
  answer: textOrNumber.optional(),
  evidence: z.array(z.union([z.string(), z.array(z.string())])).default([]),
  stale: z.array(z.string()).optional(),
});

export async function readQuestions(path: string): Promise<Question[]> {
  const questions: Question[] = [];
  const kind =
    'JSON Lines such as {"query": "Which cache?", "answer": "Redis", "evidence": ["e7"]}';
  for await (const line of readRecords(path, Line, kind)) {
    questions.push({
      id: line.id ?? String(questions.length + 1),
      type: line.type,
      text: line.query,
      now: line.now,
      asOf: line.as_of,
      kind: line.answerable ? 'answerable' : 'abstention',
      answer: line.answer,
      evidence: line.evidence.map((ids) => [ids].flat()),
      stale: line.stale,
    });
  }
  return questions;
}
