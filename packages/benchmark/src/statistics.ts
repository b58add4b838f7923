export interface Estimate {
  mean: number;
  /** The 95% confidence interval. */
  low: number;
  high: number;
  /** How many questions, or pieces of evidence, it rests on. */
  n: number;
}

export interface Spread {
  mean: number;
  p50: number;
  p95: number;
  p99: number;
}

const Z = 1.96;

export const round = (value: number, digits: number): number => Number(value.toFixed(digits));
const meanOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);

/** Wilson's interval. For scores between 0 and 1 it errs on the wide side. */
export function estimate(values: readonly number[]): Estimate {
  const [mean, n] = [meanOf(values), values.length];
  const margin = Z * Math.sqrt((mean * (1 - mean)) / n + (Z / (2 * n)) ** 2);
  const bound = (offset: number): number =>
    round(Math.abs(mean + Z ** 2 / (2 * n) + offset) / (1 + Z ** 2 / n), 4);
  return { mean, low: bound(-margin), high: bound(margin), n };
}

/** Percentiles by nearest rank. */
export function spread(values: readonly number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => round(sorted[Math.ceil(share * sorted.length) - 1] ?? 0, 2);
  return { mean: round(meanOf(values), 2), p50: at(0.5), p95: at(0.95), p99: at(0.99) };
}
