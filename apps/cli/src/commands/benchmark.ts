import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadOptional } from '@zaxy/memory';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { memoryCommand, openMemory, wholeNumber, type CommonFlags } from '../command.js';
import { progress, report, say, warn } from '../output.js';

type Harness = typeof import('@zaxy/benchmark');
type Report = import('@zaxy/benchmark').Report;

interface BenchmarkFlags {
  workload: string;
  outputDir: string;
  embeddingProvider?: string;
  rerankerProvider?: string;
  withoutSignals?: string[];
  json?: boolean;
}

interface BackendsFlags extends CommonFlags {
  backends: string[];
  queriesFile?: string;
  questions?: number;
  output: string;
}

interface CompareFlags extends Record<string, unknown> {
  backend?: string;
  baseline?: string;
  maxP95Ms?: number;
  maxP99Ms?: number;
  json?: boolean;
}

/** Each metric's floor is a flag of the same name. */
const FLOORS = {
  mean_score: "the answer's words are in the checkout",
  answer_recall_at_5: "the answer's words are in the first five hits",
  recall_at_5: 'a gold conversation is among the first five',
  all_recall_at_5: 'every gold conversation is among the first five',
  turn_recall_at_10: 'gold turns among the first ten hits',
  evidence_at_2k: 'gold turns in a 2,000-token checkout',
  answer_at_2k: "the gold turns' answer is in that checkout",
  answers: 'the verdict is to answer when memory holds the answer',
  declines: 'and not to once it is removed',
  stale_free: 'checkouts that show nothing superseded',
  citation_coverage: 'items whose citation resolves (default: 1)',
};

const loadHarness = (): Promise<Harness> => loadOptional('@zaxy/benchmark', 'Benchmarking');
const commaList = (value: string): string[] => value.split(/[\s,]+/).filter(Boolean);

function upTo(most: number): (value: string) => number {
  return (value) => {
    if (/^\d*\.?\d+$/.test(value) && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a number from 0${most === 1 ? ' to 1' : ''}.`);
  };
}

/** Makes the folder first, so that a bad path costs no run. */
async function publish(
  path: string,
  flags: { json?: boolean },
  run: (harness: Harness) => Promise<Report>,
): Promise<void> {
  const harness = await loadHarness();
  mkdirSync(dirname(path), { recursive: true });
  const result = await run(harness);
  const markdownPath = `${path.replace(/\.json$/i, '')}.md`;
  writeFileSync(path, `${JSON.stringify(result, null, 2)}\n`);
  writeFileSync(markdownPath, harness.toMarkdown(result));
  report(flags, result, harness.summarise);
  say(`Wrote ${path} and ${markdownPath}.`);
  if (result.failures) process.exitCode = 1;
}

function addRun(program: Command): void {
  program
    .command('benchmark')
    .description('measure recall on a data set, beside plain BM25')
    .addOption(
      new Option('--workload <name>', 'what to load and ask')
        .choices(['coding', 'longmemeval', 'locomo', 'transcripts'])
        .default('coding'),
    )
    .option('--dataset <path>', "the data set's file, gzipped or not, or a folder of transcripts")
    .option('--queries-file <file>', 'your own questions about the transcripts')
    .option('--questions <n>', 'ask only the first n', wholeNumber)
    .option('--pooled', 'put all histories in one session')
    .option('--seed <n>', 'generate another coding project', wholeNumber)
    .option('--without-signals <names>', 'leave ranking signals out', commaList)
    .option('--embedding-provider <name>', 'as EMBEDDING_PROVIDER')
    .option('--reranker-provider <name>', 'as RERANKER_PROVIDER')
    .option('--vector-cache <folder>', 'keep vectors there for the next run')
    .option('--work-dir <folder>', 'keep the loaded histories there for the next run')
    .option('--output-dir <folder>', 'where the reports go', join('reports', 'benchmarks'))
    .option('--json', 'print JSON')
    .action((flags: BenchmarkFlags) =>
      publish(join(flags.outputDir, 'live-benchmark.json'), flags, ({ runBenchmark }) =>
        runBenchmark({
          ...flags,
          setting: openMemory(
            {},
            {
              settings: {
                EMBEDDING_PROVIDER: flags.embeddingProvider,
                RERANKER_PROVIDER: flags.rerankerProvider,
              },
            },
          ).settings.get,
          onProgress: progress('Asking'),
          onNotice: warn,
        }),
      ),
    );
}

function addCompare(program: Command): void {
  const command = program
    .command('benchmark-compare <report>')
    .description('check a benchmark report against limits; exit 1 if it falls short')
    .option('--backend <name>', 'whose results to check (default: the first, zaxy)')
    .option('--baseline <report>', 'allow no metric more than 0.01 below this earlier report');
  const floors = Object.entries(FLOORS).map(([metric, meaning]) => {
    const option = new Option(`--min-${metric.replaceAll('_', '-')} <share>`, meaning);
    command.addOption(option.argParser(upTo(1)));
    return [metric, option.attributeName()] as const;
  });
  command
    .option('--max-p95-ms <ms>', "a checkout's 95th percentile", upTo(Infinity))
    .option('--max-p99-ms <ms>', 'and its 99th', upTo(Infinity))
    .option('--json', 'print JSON')
    .action(async (path: string, flags: CompareFlags) => {
      const { compareReport } = await loadHarness();
      const given = Object.fromEntries(floors.map(([metric, flag]) => [metric, flags[flag]]));
      const result = await compareReport(path, { ...flags, floors: given });
      report(flags, result, ({ checks }) =>
        checks.map(({ name, value, bound, limit, passed }) => {
          const shown = value === null ? 'not measured' : Number(value.toFixed(4));
          return `${passed ? 'ok  ' : 'FAIL'} ${name}: ${shown} (${bound} ${limit})`;
        }),
      );
      if (result.passed) return;
      const short = result.checks.filter(({ passed }) => !passed).map(({ name }) => name);
      say(`${result.backend} fell short on ${short.join(', ')}.`);
      process.exitCode = 1;
    });
}

function addBackends(program: Command): void {
  memoryCommand(program, 'benchmark-backends', 'replay one log into each backend, and compare them')
    .option('--backends <names>', 'any of builtin, embedded, neo4j, pggraph, bm25', commaList, [
      'builtin',
      'bm25',
    ])
    .option('--queries-file <file>', "questions about the session (default: a generated project's)")
    .option('--questions <n>', 'ask only the first n', wholeNumber)
    .option('--output <file>', 'the JSON report', join('reports', 'benchmarks', 'backends.json'))
    .action((flags: BackendsFlags, command: Command) => {
      const { queriesFile } = flags;
      if (!queriesFile && (flags.eventloomPath ?? flags.sessionId))
        command.error('error: to replay a log of your own, give --queries-file as well');
      const { settings } = openMemory(flags);
      const log = join(settings.eventloomPath, `${settings.defaultSession()}.jsonl`);
      return publish(flags.output, flags, ({ compareBackends }) =>
        compareBackends({
          backends: flags.backends,
          questions: flags.questions,
          own: queriesFile ? { log, queriesFile } : undefined,
          setting: settings.get,
          onProgress: progress('Asking'),
          onNotice: warn,
        }),
      );
    });
}

export function addBenchmark(program: Command): void {
  addRun(program);
  addCompare(program);
  addBackends(program);
}
