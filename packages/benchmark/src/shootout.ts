import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { invalidRequest, toZaxyError, ZaxyError } from '@zaxy/eventloom';
import type { Progress, Session } from '@zaxy/memory';
import { Corpus } from './corpus.js';
import type { History } from './model.js';
import { machine, type Report } from './run.js';
import { bm25 } from './systems/bm25.js';
import { timed } from './systems/timed.js';
import { zaxy } from './systems/zaxy.js';
import { Tally, type Results } from './tally.js';
import { codingProject } from './workloads/coding.js';
import { readQuestions } from './workloads/questions-file.js';
import { Workspace, type WorkspaceOptions } from './workspace.js';

export interface ShootoutOptions extends Pick<WorkspaceOptions, 'setting' | 'onNotice'> {
  /** Values of `PROJECTION_BACKEND`, or `bm25`. */
  backends: readonly string[];
  /** A log file and questions about it. Default: the generated coding project. */
  own?: { log: string; queriesFile: string };
  /** Ask only the first so many. */
  questions?: number;
  /** In questions. */
  onProgress?: Progress;
}

const BASELINE = 'bm25';

async function historyOf({ own, questions: count }: ShootoutOptions): Promise<History> {
  if (own && !existsSync(own.log)) {
    throw new ZaxyError('not_found', `There is no log file ${own.log}.`, {
      remediation: 'Name the session with --eventloom-path and --session-id.',
    });
  }
  const { content, questions } = own
    ? { content: { log: own.log }, questions: await readQuestions(own.queriesFile) }
    : codingProject(1);
  if (questions.length > 0) return { content, questions: questions.slice(0, count) };
  throw invalidRequest('The queries file has no questions.', 'Write one JSON object a line.');
}

/** Each step starts from a closed memory. The last leaves the store level and warm. */
async function startUp(
  workspace: Workspace,
  loaded: Session,
  query: string,
): Promise<[Session, Results['start_up']]> {
  let session = await workspace.reopen(loaded);
  rmSync(join(workspace.memory.settings.eventloomPath, 'index'), { recursive: true, force: true });
  const first = await timed(() => session.checkout(query));
  await session.reproject();

  session = await workspace.reopen(session);
  const rebuild = await timed(() => session.reproject({ reset: true }));

  await session.dropGraph();
  session = await workspace.reopen(session);
  const recovery = await timed(async () => {
    const { diagnostics } = await session.checkout(query);
    if (diagnostics.degraded_lanes.length === 0) return;
    await session.reproject();
    await session.checkout(query);
  });
  const [first_answer_ms, rebuild_ms, recovery_ms] = [first.ms, rebuild.ms, recovery.ms];
  return [session, { first_answer_ms, rebuild_ms, recovery_ms }];
}

async function measure(
  backend: string,
  { content, questions }: History,
  options: ShootoutOptions,
  onAsked: () => void,
): Promise<{ results: Results; passages: number }> {
  const workspace = new Workspace(options, backend === BASELINE ? undefined : backend);
  try {
    const loaded = await workspace.load(content);
    const corpus = await Corpus.read(workspace.logOf(loaded));
    try {
      const [session, times] =
        backend === BASELINE ? [] : await startUp(workspace, loaded, questions[0]?.text ?? '');
      const system = session ? zaxy(session, options) : bm25(corpus);
      const tally = new Tally(backend);
      for (const question of questions) {
        await tally.ask(system, question, corpus);
        onAsked();
      }
      return { results: { ...tally.results(), start_up: times }, passages: corpus.entries.length };
    } finally {
      // A server outlives the scratch folder.
      await (await workspace.memory.session(loaded.id)).dropGraph();
    }
  } finally {
    await workspace.close();
  }
}

/** Replays one log into each backend, as a scratch session, and asks each the same questions. */
export async function compareBackends(options: ShootoutOptions): Promise<Report> {
  const history = await historyOf(options);
  const backends = [...new Set(options.backends)];
  if (backends.length === 0)
    throw invalidRequest('No backend is named.', 'Name at least one with --backends.');
  const { length } = history.questions;
  const report: Report = {
    format: 1,
    workload: options.own ? 'log' : 'coding',
    generated_at: new Date().toISOString(),
    questions: length,
    passages: 0,
    setup: machine(),
    results: [],
  };
  let done = 0;
  const onAsked = (): void => options.onProgress?.(++done, backends.length * length);
  for (const backend of backends) {
    try {
      const { results, passages } = await measure(backend, history, options, onAsked);
      report.results.push(results);
      report.passages = passages;
    } catch (error) {
      const { code, message, remediation } = toZaxyError(error);
      if (code === 'invalid_request' || code === 'log_damaged') throw error;
      report.failures = { ...report.failures, [backend]: `${message} ${remediation}` };
    }
  }
  return report;
}
