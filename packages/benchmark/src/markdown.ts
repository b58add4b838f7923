import { singleLine } from '@zaxy/text';
import { METRICS, type Metric } from './metrics.js';
import type { Report } from './run.js';
import type { Estimate, Spread } from './statistics.js';
import type { Results } from './tally.js';

const BY_PHRASES: Metric[] = ['evidence_at_2k', 'sure_and_right', 'answers', 'abstains'];
const BY_RECORDS: Metric[] = ['recall_at_5', 'turn_recall_at_10', 'evidence_at_2k', 'answer_at_2k'];

const START_UP = {
  first_answer_ms: 'first answer, ms',
  rebuild_ms: 'rebuild, ms',
  recovery_ms: 'recovery, ms',
};

const escaped = (text: string): string => singleLine(text).replace(/[\\|`*_<[]/g, '\\$&');
const figure = (value: number | undefined): string => value?.toFixed(3) ?? '-';
const percentiles = ({ p50, p95, p99 }: Spread): string => `${p50} / ${p95} / ${p99}`;

function interval(found: Estimate | undefined): string {
  return found ? `${figure(found.mean)} (${figure(found.low)}-${figure(found.high)})` : '-';
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map(escaped).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(line).join('\n');
}

function overall(results: readonly Results[]): string {
  const row = (name: string, cell: (each: Results) => string): string[] => [
    name,
    ...results.map(cell),
  ];
  const quality = (Object.keys(METRICS) as Metric[]).flatMap((metric) => {
    const n = results[0]?.metrics[metric]?.n;
    return n ? [row(`${METRICS[metric]}, n=${n}`, ({ metrics }) => interval(metrics[metric]))] : [];
  });
  const startUp = Object.entries(START_UP).map(([field, name]) =>
    row(name, (each) => each.start_up?.[field as keyof typeof START_UP].toFixed(0) ?? '-'),
  );
  return table(
    row('Metric (95% interval)', ({ backend }) => backend),
    [
      ...quality,
      row('returned tokens, mean', (each) => each.returned_tokens.mean.toFixed(0)),
      row('checkout ms, p50 / p95 / p99', (each) => percentiles(each.latency_ms)),
      row('its CPU ms, p50 / p95 / p99', (each) => percentiles(each.cpu_ms)),
      ...(results.some((each) => each.start_up) ? startUp : []),
    ],
  );
}

function breakdown(
  results: readonly Results[],
  field: 'by_type' | 'by_project',
  title: string,
): string[] {
  const [first] = results;
  if (!first?.[field]) return [];
  const metrics = first.by_project ? BY_PHRASES : BY_RECORDS;
  const rows = Object.keys(first[field]).map((name) => [
    name,
    ...metrics.map((metric) =>
      results.map((each) => figure(each[field]?.[name]?.[metric]?.mean)).join(' / '),
    ),
  ]);
  const names = results.map(({ backend }) => backend).join(' / ');
  return [table([`${title} (${names})`, ...metrics.map((metric) => METRICS[metric])], rows)];
}

/** The report without its list of misses. */
export function summarise(report: Report): string {
  const { workload, questions, passages, setup, results, failures = {} } = report;
  const stated = Object.entries(setup).map(([name, value]) => `${name}: ${String(value)}`);
  return [
    `# Benchmark: ${escaped(workload)}`,
    `${questions} questions over ${passages} passages. ${stated.join('; ')}.`,
    ...Object.entries(failures).map(([name, why]) => escaped(`${name} was not measured: ${why}`)),
    overall(results),
    ...breakdown(results, 'by_project', 'Project'),
    ...breakdown(results, 'by_type', 'Type'),
  ].join('\n\n');
}

export function toMarkdown(report: Report): string {
  const [first] = report.results;
  const misses = (first?.misses ?? []).map(({ id, type, question, missed }) => [
    id,
    type,
    question,
    missed.map((metric) => METRICS[metric]).join(', '),
  ]);
  const listed = table(['Id', 'Type', 'Question', 'Short on'], misses);
  return `${summarise(report)}\n\n## Misses of ${first?.backend ?? ''}\n\n${listed}\n`;
}
