import { countTokens } from '@zaxy/memory';
import type { Corpus } from './corpus.js';
import { METRICS, score, type Metric, type Scores } from './metrics.js';
import type { Question, System } from './model.js';
import { estimate, spread, type Estimate, type Spread } from './statistics.js';

export type Estimates = Partial<Record<Metric, Estimate>>;

export interface Miss {
  id: string;
  type: string;
  question: string;
  /** The metrics on which it fell short. */
  missed: Metric[];
}

/** How one system did. */
export interface Results {
  backend: string;
  metrics: Estimates;
  by_type: Record<string, Estimates>;
  /** Only for the workload `histories`. */
  by_project?: Record<string, Estimates>;
  /** Of the prompt, and of the checkout that made it, over the answerable questions. */
  returned_tokens: Spread;
  latency_ms: Spread;
  cpu_ms: Spread;
  misses: Miss[];
  /** Only in a comparison of backends. */
  start_up?: { first_answer_ms: number; rebuild_ms: number; recovery_ms: number };
}

interface Row {
  question: Question;
  scores: Scores;
  tokens: number;
  ms: number;
  cpuMs: number;
}

const LISTED: Metric[] = [
  'recall_at_5',
  'all_recall_at_5',
  'evidence_at_2k',
  'answer_at_2k',
  'sure_and_right',
  'answers',
  'declines',
  'abstains',
  'stale_free',
  'citation_coverage',
];

function estimates(rows: readonly Row[]): Estimates {
  const found: Estimates = {};
  for (const metric of Object.keys(METRICS) as Metric[]) {
    const values = rows.flatMap(({ scores }) => scores[metric] ?? []);
    if (values.length > 0) found[metric] = estimate(values);
  }
  return found;
}

function estimatesBy(rows: readonly Row[], label: 'type' | 'project'): Record<string, Estimates> {
  const names = [...new Set(rows.flatMap(({ question }) => question[label] ?? []))].sort();
  return Object.fromEntries(
    names.map((name) => [name, estimates(rows.filter(({ question }) => question[label] === name))]),
  );
}

/** Asks one system its questions, and sums up. */
export class Tally {
  private readonly rows: Row[] = [];

  constructor(private readonly backend: string) {}

  async ask(system: System, question: Question, corpus: Corpus): Promise<void> {
    const reply = await system(question);
    const { ms, cpuMs, prompt } = reply;
    const scores = score(question, reply, corpus);
    this.rows.push({ question, scores, tokens: countTokens(prompt), ms, cpuMs });
  }

  results(): Results {
    const { backend, rows } = this;
    const answerable = rows.filter(({ question }) => question.kind === 'answerable');
    return {
      backend,
      metrics: estimates(rows),
      by_type: estimatesBy(rows, 'type'),
      ...(rows[0]?.question.project && { by_project: estimatesBy(rows, 'project') }),
      returned_tokens: spread(answerable.map(({ tokens }) => tokens)),
      latency_ms: spread(answerable.map(({ ms }) => ms)),
      cpu_ms: spread(answerable.map(({ cpuMs }) => cpuMs)),
      misses: rows.flatMap(({ question: { id, type, text }, scores }) => {
        const missed = LISTED.filter((metric) =>
          [scores[metric] ?? []].flat().some((each) => each < 1),
        );
        return missed.length > 0 ? { id, type, question: text, missed } : [];
      }),
    };
  }
}
