import { cpus, loadavg } from 'node:os';
import type { Progress } from '@zaxy/memory';
import { Corpus } from './corpus.js';
import { round } from './statistics.js';
import { bm25 } from './systems/bm25.js';
import { paragraphBm25 } from './systems/paragraphs.js';
import { zaxy, type AskOptions } from './systems/zaxy.js';
import { Tally, type Results } from './tally.js';
import { countQuestions, readWorkload, type WorkloadOptions } from './workloads/index.js';
import { Workspace, type WorkspaceOptions } from './workspace.js';

export interface BenchmarkOptions extends WorkloadOptions, WorkspaceOptions, AskOptions {
  /** In questions. */
  onProgress?: Progress;
}

export interface Report {
  format: 1;
  workload: string;
  generated_at: string;
  questions: number;
  /** Passages in all the histories that were asked. */
  passages: number;
  setup: Record<string, string | number | boolean>;
  results: Results[];
  /** Backends that could not be measured, each with the reason. */
  failures?: Record<string, string>;
}

/** What a reader needs to judge the times by. */
export function machine(): Report['setup'] {
  return { node: process.version, cores: cpus().length, load: round(loadavg()[1] ?? 0, 1) };
}

/** Loads each history into a session of its own, and asks Zaxy and plain BM25 the same questions. */
export async function runBenchmark(options: BenchmarkOptions): Promise<Report> {
  const total = await countQuestions(options);
  const workspace = new Workspace(options);
  const [ours, baseline] = [new Tally('zaxy'), new Tally('bm25')];
  const counts = { questions: 0, passages: 0 };
  let done = 0;
  try {
    for await (const { content, questions } of readWorkload(options)) {
      const session = await workspace.load(content);
      const corpus = await Corpus.read(workspace.logOf(session));
      for (const question of questions) {
        await ours.ask(zaxy(session, options), question, corpus);
        options.onProgress?.(++done, total);
      }
      const counted = questions.filter(({ kind }) => kind !== 'removed');
      if (counted.length === 0) continue;
      // Where the evidence is a phrase and not a whole turn, paragraphs are the stronger baseline.
      const byPhrases = counted.some(({ phrases }) => phrases);
      const plain = byPhrases ? paragraphBm25(corpus) : bm25(corpus);
      for (const question of counted) await baseline.ask(plain, question, corpus);
      counts.questions += counted.length;
      counts.passages += corpus.entries.length;
    }
    const { get } = workspace.memory.settings;
    return {
      format: 1,
      workload: options.workload,
      generated_at: new Date().toISOString(),
      ...counts,
      setup: {
        pooled: options.pooled ?? false,
        embedding_provider: get('EMBEDDING_PROVIDER') ?? 'none',
        reranker_provider: get('RERANKER_PROVIDER') ?? 'none',
        without_signals: options.withoutSignals?.join(',') ?? 'none',
        ...machine(),
      },
      results: [ours.results(), baseline.results()],
    };
  } finally {
    await workspace.close();
  }
}
