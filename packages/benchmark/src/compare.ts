import { invalidRequest } from '@zaxy/eventloom';
import { z } from 'zod';
import { METRICS, type Metric } from './metrics.js';
import { round } from './statistics.js';
import { readRecords } from './workloads/records.js';

export interface Limits {
  /** Whose results to judge. Default: the first in the report. */
  backend?: string;
  floors: Partial<Record<Metric, number>>;
  maxP95Ms?: number;
  maxP99Ms?: number;
  /** An earlier report. No metric may fall more than 0.01 below it. */
  baseline?: string;
}

export interface Check {
  name: string;
  /** Null when the report does not have it, which fails. */
  value: number | null;
  bound: 'at least' | 'at most';
  limit: number;
  passed: boolean;
}

export interface Comparison {
  backend: string;
  passed: boolean;
  checks: Check[];
}

const TOLERANCE = 0.01;

const Stored = z.object({
  results: z.array(
    z.object({
      backend: z.string(),
      metrics: z.record(z.string(), z.object({ mean: z.number() })),
      latency_ms: z.object({ p95: z.number(), p99: z.number() }),
    }),
  ),
});
type StoredResults = z.infer<typeof Stored>['results'][number];

async function readResults(path: string, backend: string | undefined): Promise<StoredResults> {
  const all: StoredResults[] = [];
  for await (const { results } of readRecords(path, Stored, 'a JSON report of `zaxy benchmark`'))
    all.push(...results);
  const found = all.find((each) => each.backend === (backend ?? each.backend));
  if (found) return found;
  throw invalidRequest(
    `${path} has no results for ${backend ?? 'any backend'}.`,
    `It has: ${all.map((each) => each.backend).join(', ') || 'none'}.`,
  );
}

function check(
  name: string,
  value: number | undefined,
  bound: Check['bound'],
  limit: number,
): Check {
  const passed = value !== undefined && (bound === 'at least' ? value >= limit : value <= limit);
  return { name, value: value ?? null, bound, limit, passed };
}

/** Judges a stored report. Unless told otherwise, citation coverage must be whole. */
export async function compareReport(path: string, limits: Limits): Promise<Comparison> {
  const { backend, metrics, latency_ms: latency } = await readResults(path, limits.backend);
  const earlier = limits.baseline ? await readResults(limits.baseline, backend) : undefined;
  const floors = { ...limits.floors, citation_coverage: limits.floors.citation_coverage ?? 1 };
  const checks = (Object.keys(METRICS) as Metric[]).flatMap((metric) => {
    const before = earlier?.metrics[metric]?.mean;
    return [floors[metric], before === undefined ? undefined : round(before - TOLERANCE, 4)]
      .filter((floor) => floor !== undefined)
      .map((floor) => check(metric, metrics[metric]?.mean, 'at least', floor));
  });
  const { maxP95Ms, maxP99Ms } = limits;
  if (maxP95Ms !== undefined) checks.push(check('p95_ms', latency.p95, 'at most', maxP95Ms));
  if (maxP99Ms !== undefined) checks.push(check('p99_ms', latency.p99, 'at most', maxP99Ms));
  return { backend, passed: checks.every(({ passed }) => passed), checks };
}
