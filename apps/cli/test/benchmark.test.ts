import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import { cliJson, runCli } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';

const REPORT = 'reports/benchmarks/live-benchmark';

it('writes a report, which benchmark-compare passes or fails', async () => {
  const cwd = scratchDir();
  expect((await cliJson(['benchmark', '--questions', '12'], { cwd })).questions).toBe(12);
  expect(readFileSync(join(cwd, `${REPORT}.md`), 'utf8')).toContain('evidence@2k');

  const compare = (...flags) => runCli(['benchmark-compare', `${REPORT}.json`, ...flags], { cwd });
  const floor = ['--min-evidence-at-2k', '0.9'];
  expect(await compare(...floor, '--baseline', `${REPORT}.json`)).toMatchObject({ code: 0 });
  expect(await compare(...floor, '--backend', 'bm25', '--min-declines', '0.5')).toMatchObject({
    code: 1,
    stderr: 'bm25 fell short on evidence_at_2k, declines.\n',
  });
  expect((await compare('--max-p95-ms', '0')).stderr).toContain('p95_ms');
  expect((await compare('--min-recall-at-5', '95')).code).toBe(2);
});

it("replays the user's log into each backend, and leaves it as it was", async () => {
  const cwd = scratchDir();
  const log = new FileLog(join(cwd, '.eventloom'), 'shop-default');
  const decide = (payload) => ({ type: 'decision.made', actor: 'dev', payload });
  await log.append([
    decide({ decision: 'Use Redis for the cache' }),
    decide({ decision: 'Move to Valkey', supersedes: 'Use Redis for the cache' }),
  ]);
  const before = readFileSync(log.location, 'utf8');
  writeFileSync(
    join(cwd, 'q.jsonl'),
    '{"query":"Which cache?","evidence":["e2"],"stale":["e1"]}\n',
  );

  const backends = ['--backends', 'builtin,embedded,zaxy-absent-store,bm25'];
  const flags = [...backends, '--queries-file', 'q.jsonl', '--json'];
  const { code, stdout } = await runCli(['benchmark-backends', ...flags], { cwd });
  const { results, failures } = JSON.parse(stdout);
  expect(
    results.map(({ backend, metrics }) => [
      backend,
      metrics.evidence_at_2k.mean,
      metrics.stale_free.mean,
    ]),
  ).toEqual([
    ['builtin', 1, 1],
    ['embedded', 1, 1],
    ['bm25', 0, 0],
  ]);
  expect([code, failures]).toEqual([1, { 'zaxy-absent-store': expect.stringContaining('npm i') }]);
  expect(readFileSync(log.location, 'utf8')).toBe(before);
});
