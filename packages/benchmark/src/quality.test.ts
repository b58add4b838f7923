import { sharedPath } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { runBenchmark } from './index.js';

/** The least evidence@2k on one real project's history. */
const HISTORY_EVIDENCE_FLOOR = 0.77;

/** Fails when a metric is under its floor, or the headline is no better than plain BM25's. */
async function gate(options, floors) {
  const [zaxy, bm25] = (await runBenchmark(options)).results;
  for (const [metric, floor] of Object.entries({ ...floors, citation_coverage: 1 }))
    expect(zaxy.metrics[metric].mean, metric).toBeGreaterThanOrEqual(floor);
  expect(zaxy.metrics.evidence_at_2k.mean).toBeGreaterThan(bm25.metrics.evidence_at_2k.mean);
  return { zaxy, bm25 };
}

it('serves no stale decision, and follows links that words cannot', async () => {
  const options = { workload: 'coding', seed: 7, questions: 120 };
  const floors = { evidence_at_2k: 0.97, stale_free: 1, answers: 0.95, abstains: 1 };
  const { zaxy, bm25 } = await gate(options, floors);
  expect(bm25.metrics.stale_free.mean).toBeLessThan(0.6);
  for (const type of ['goal-to-failure', 'goal-to-files', 'file-to-goal']) {
    const gain = zaxy.by_type[type].evidence_at_2k.mean - bm25.by_type[type].evidence_at_2k.mean;
    expect(gain, type).toBeGreaterThan(0.8);
  }
});

const history = sharedPath('data/coding/cc-backend');
it.skipIf(!history)('keeps its recall on a real coding history', async () => {
  await gate(
    { workload: 'histories', dataset: history },
    { evidence_at_2k: HISTORY_EVIDENCE_FLOOR },
  );
});

const transcripts = sharedPath('samples/transcripts/claude');
it.skipIf(!transcripts)("finds answers in tools' output too", async () => {
  const [zaxy, bm25] = (await runBenchmark({ workload: 'transcripts', dataset: transcripts }))
    .results;
  // Not evidence@2k, which wants 400 unbroken characters of a turn where a prompt shows a paragraph.
  expect(zaxy.metrics.answer_at_2k.mean).toBeGreaterThanOrEqual(0.9);
  expect(zaxy.metrics.answer_at_2k.mean).toBeGreaterThan(bm25.metrics.answer_at_2k.mean);
  expect(zaxy.metrics.citation_coverage.mean).toBe(1);
});

const locomo = sharedPath('data/locomo/locomo10.json.gz');
it.skipIf(!locomo)('keeps its recall on the start of LoCoMo', async () => {
  const floors = { turn_recall_at_10: 0.76, evidence_at_2k: 0.85 };
  await gate({ workload: 'locomo', dataset: locomo, questions: 150 }, floors);
});

const longMemEval = sharedPath('data/longmemeval/longmemeval_s_dev.json.gz');
it.skipIf(!longMemEval)('keeps its recall on the start of LongMemEval', async () => {
  const floors = { recall_at_5: 1, evidence_at_2k: 0.95, answers: 0.85, declines: 0.8 };
  await gate({ workload: 'longmemeval', dataset: longMemEval, questions: 20 }, floors);
});
