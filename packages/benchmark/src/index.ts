export { compareReport } from './compare.js';
export type { Check, Comparison, Limits } from './compare.js';
export { summarise, toMarkdown } from './markdown.js';
export type { Metric } from './metrics.js';
export { runBenchmark } from './run.js';
export type { BenchmarkOptions, Report } from './run.js';
export type { Results } from './tally.js';
export { compareBackends } from './shootout.js';
export type { ShootoutOptions } from './shootout.js';
