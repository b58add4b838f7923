import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '@zaxy/tools/testing';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runBenchmark, summarise } from './index.js';
import { paragraphsOf } from './systems/paragraphs.js';

const jsonLines = (records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');

const TURNS = ['The thumbnail cache lives in `Redis`.', 'Invoices are exported nightly.'];
const QUESTIONS = [
  { query: 'thumbnail cache', type: 'where', evidence: [['on disk', 'LIVES  in redis']] },
  { query: 'invoices exported', type: 'when', evidence: [['nightly'], ['unsaid label']] },
  { query: 'Who runs the mailer?', type: 'unanswerable', evidence: [] },
];

function project(dataset, name) {
  const folder = join(dataset, name);
  mkdirSync(join(folder, 'transcripts'), { recursive: true });
  const turns = TURNS.map((content, at) => ({ role: 'user', content, conversation: `c${at}` }));
  writeFileSync(join(folder, 'transcripts/chat.jsonl'), jsonLines(turns));
  writeFileSync(join(folder, 'questions.jsonl'), jsonLines(QUESTIONS));
  return folder;
}

const run = (dataset, more) => runBenchmark({ workload: 'histories', dataset, ...more });

it('counts evidence by piece and the verdict by the prompt, and stores no label', async () => {
  const [dataset, workDir] = [scratchDir(), scratchDir()];
  project(dataset, 'plain');
  const cwd = project(dataset, 'packed');
  execFileSync('tar', ['-cJf', 'transcripts.tar.xz', 'transcripts'], { cwd });
  rmSync(join(cwd, 'transcripts'), { recursive: true });

  const report = await run(dataset, { workDir });
  const [zaxy, bm25] = report.results;
  expect(zaxy.metrics).toMatchObject({
    evidence_at_2k: { mean: 4 / 6, n: 6 },
    sure_and_right: { mean: 0.5, n: 4 },
    answers: { mean: 1, n: 2 },
    abstains: { mean: 1, n: 2 },
  });
  expect(zaxy.by_type.when.evidence_at_2k.mean).toBe(0.5);
  expect(Object.keys(bm25.metrics)).toEqual(['evidence_at_2k', 'citation_coverage']);
  expect(summarise(report)).toContain('| packed | 0.667 / 0.667 | 0.500 / - |');
  const folder = join(workDir, '.eventloom');
  const logs = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  expect(logs).toHaveLength(2);
  for (const name of logs) expect(readFileSync(join(folder, name), 'utf8')).not.toMatch(/unsaid/);
});

it('says what a project lacks', async () => {
  const dataset = scratchDir();
  await expect(run(dataset)).rejects.toThrow(/holds no project/);
  const folder = project(dataset, 'one');
  rmSync(join(folder, 'transcripts'), { recursive: true });
  await expect(run(folder)).rejects.toThrow(/has no transcripts/);
  writeFileSync(join(folder, 'transcripts.tar.xz'), 'no archive');
  await expect(run(folder)).rejects.toThrow(/Cannot unpack/);
  writeFileSync(join(folder, 'questions.jsonl'), '{"query": "Which?", "evidence": ["e7"]}');
  await expect(run(folder)).rejects.toThrow(/line 1: evidence.0/);
});

it('cuts a passage into short paragraphs that lose nothing, and keeps a repeat once', () => {
  const piece = fc.tuple(fc.integer({ min: 1, max: 100 }), fc.constantFrom(' ', '. ', '\n', ''));
  const property = fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
    const text = pieces.map(([length, end], at) => `${at}`.padEnd(length, 'x') + end).join('');
    const paragraphs = paragraphsOf([{ text }, { text }]).map((each) => each.text);
    expect(paragraphs.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    for (const paragraph of paragraphs) expect(paragraph.length).toBeLessThanOrEqual(450);
  });
  fc.assert(property, { seed: 1 });
});
