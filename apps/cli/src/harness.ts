// What the benchmark commands share. The harness itself is an optional install.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { loadOptional } from '@zaxy/memory/internal';
import { report, say } from './output.js';

type Harness = typeof import('@zaxy/benchmark');
type Report = import('@zaxy/benchmark').Report;

export const loadHarness = (): Promise<Harness> => loadOptional('@zaxy/benchmark', 'Benchmarking');
export const commaList = (value: string): string[] => value.split(/[\s,]+/).filter(Boolean);

/** Makes the folder first, so that a bad path costs no run. */
export async function publish(
  path: string,
  flags: { json?: boolean },
  run: (harness: Harness) => Promise<Report>,
): Promise<void> {
  // Dates count in the user's time zone, and the figures must not depend on where they are taken.
  process.env.TZ = 'UTC';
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
