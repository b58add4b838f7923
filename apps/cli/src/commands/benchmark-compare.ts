import { InvalidArgumentError, Option, type Command } from 'commander';
import { loadHarness } from '../harness.js';
import { report, say } from '../output.js';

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
  recall_at_5: 'a conversation with the answer is among the first five',
  all_recall_at_5: 'every conversation with the answer is among the first five',
  turn_recall_at_10: 'the turns with the answer are among the first ten hits',
  evidence_at_2k: 'the expected turns or phrases are in a 2,000-token checkout',
  answer_at_2k: "the answer's words are in a 2,000-token checkout, if the expected turns have them",
  sure_and_right: 'a checkout that says to answer has all the evidence',
  answers: 'the checkout says to answer when the answer is in memory',
  declines: 'the checkout does not say to answer once the answer is removed',
  abstains: 'the checkout does not say to answer a question that has no answer',
  stale_free: 'the checkout shows no outdated fact',
  citation_coverage: "an item's citation points to an event with its text (default: 1)",
};

function upTo(most: number): (value: string) => number {
  return (value) => {
    if (/^\d*\.?\d+$/.test(value) && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`It must be a number from 0${most === 1 ? ' to 1' : ''}.`);
  };
}

export function addBenchmarkCompare(program: Command): void {
  const command = program
    .command('benchmark-compare <report>')
    .description('check a benchmark report against limits; exit 1 if it falls short')
    .option('--backend <name>', 'the backend whose results to check (default: the first, zaxy)')
    .option('--baseline <report>', 'fail if a metric is more than 0.01 below this earlier report');
  const floors = Object.entries(FLOORS).map(([metric, meaning]) => {
    const option = new Option(`--min-${metric.replaceAll('_', '-')} <share>`, meaning);
    command.addOption(option.argParser(upTo(1)));
    return [metric, option.attributeName()] as const;
  });
  command
    .option(
      '--max-p95-ms <ms>',
      'the limit for the 95th percentile of checkout time',
      upTo(Infinity),
    )
    .option(
      '--max-p99-ms <ms>',
      'the limit for the 99th percentile of checkout time',
      upTo(Infinity),
    )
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
