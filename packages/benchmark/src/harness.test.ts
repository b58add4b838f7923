import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { FileLog, shortCitation } from '@zaxy/eventloom';
import { scratchDir } from '@zaxy/tools/testing';
import { describe, expect, it } from 'vitest';
import { Corpus } from './corpus.js';
import { runBenchmark } from './index.js';
import { score } from './metrics.js';
import { estimate, spread } from './statistics.js';

function saved(content) {
  const path = join(scratchDir(), 'data');
  writeFileSync(path, content);
  return path;
}

const entry = (id, pet) => ({
  question_id: id,
  question_type: 'single-session-user',
  question: `How old is my ${pet}?`,
  question_date: '2023/05/30 (Tue) 22:53',
  answer: 7,
  answer_session_ids: [`answer_${id}`],
  haystack_dates: ['2023/05/20 (Sat) 10:44', '2023/05/21 (Sun) 10:44'],
  haystack_session_ids: ['shared', `answer_${id}`],
  haystack_sessions: [
    [{ role: 'user', content: 'Suggest a soup.' }],
    [{ role: 'user', content: `My ${pet} is 7 years old.`, has_answer: true }],
  ],
});
const ENTRIES = [entry('a', 'parrot'), entry('b', 'tortoise')];
const run = (content, more) =>
  runBenchmark({ workload: 'longmemeval', dataset: saved(content), ...more });

describe('LongMemEval', () => {
  it.each([
    ['gzipped', gzipSync(JSON.stringify(ENTRIES))],
    [
      'indented, with a BOM and CRLF',
      `\uFEFF${JSON.stringify(ENTRIES, null, 4).replaceAll('\n', '\r\n')}`,
    ],
    ['as JSON Lines', `${ENTRIES.map((each) => JSON.stringify(each)).join('\n\n')}\n`],
  ])('is read %s', async (_, content) => {
    const { questions, passages, results } = await run(content);
    expect([questions, passages]).toEqual([2, 4]);
    const whole = { mean: 1, n: 2 };
    expect(results[0].metrics).toMatchObject({
      answer_at_2k: whole,
      answers: whole,
      declines: whole,
    });
  });

  it('pools shared conversations once, and lets no label reach the log', async () => {
    const workDir = scratchDir();
    expect((await run(JSON.stringify(ENTRIES), { pooled: true, workDir })).passages).toBe(3);
    const folder = join(workDir, '.eventloom');
    const logs = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
    expect(logs).toHaveLength(1);
    expect(readFileSync(join(folder, logs[0]), 'utf8')).not.toMatch(/answer/);
  });

  it.each([
    ['[{"qa": []}]', /line 1: question_id/],
    [gzipSync(JSON.stringify(ENTRIES)).subarray(0, 60), /unexpected end/],
    ['', /no question/],
  ])('refuses bad data, saying why (%#)', async (content, reason) => {
    await expect(run(content)).rejects.toThrow(reason);
  });
});

it('scores a reply by what it really holds', async () => {
  const log = new FileLog(scratchDir(), 'test');
  const long = `${'word '.repeat(100)}the key is teal`;
  const events = await log.append(
    ['short one', long, 'old'].map((content, n) => ({
      type: 'transcript.turn',
      actor: 'user',
      payload: { content, conversation: `c${n}`, record_id: `r${n}` },
    })),
  );
  const item = (at, content) => ({ citation: shortCitation(events[at]), content });
  const question = {
    kind: 'answerable',
    answer: 'Teal',
    evidence: [['r0'], ['r1']],
    stale: ['r2'],
  };
  const reply = {
    hits: [item(2, 'old'), item(1, long)],
    shown: [item(2, 'forged'), { citation: 'e1#00000000', content: 'short one' }],
    prompt: `short one ${long.slice(0, 390)}`,
    answers: false,
  };
  expect(score(question, reply, await Corpus.read(log))).toEqual({
    recall_at_1: 0,
    recall_at_5: 1,
    recall_at_10: 1,
    all_recall_at_5: 0,
    all_recall_at_10: 0,
    turn_recall_at_10: 0.5,
    evidence_at_2k: 0.5,
    answer_at_2k: 0,
    answer_recall_at_5: 1,
    mean_score: 0,
    answers: 0,
    stale_free: 0,
    citation_coverage: 0.5,
  });
});

it("gives Wilson's interval and nearest-rank percentiles", () => {
  const hundred = Array.from({ length: 100 }, (_, n) => n + 1);
  const scores = hundred.map((n) => Number(n <= 90));
  expect(estimate(scores)).toEqual({ mean: 0.9, low: 0.8256, high: 0.9448, n: 100 });
  expect(spread(hundred)).toEqual({ mean: 50.5, p50: 50, p95: 95, p99: 99 });
});
