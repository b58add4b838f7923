import { copyFileSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Memory } from '@zaxy/memory';
import { filesIn, logPath, MARKERS, memoryOptions, readLog, TOPICS } from './workspace.js';

/** Before any reader has had the chance to tidy up. */
function* checkErasures(folder, history) {
  const erased = new Map(history.erased().map(({ marker, erasure }) => [marker, erasure]));
  for (const path of filesIn(folder)) {
    for (const marker of new Set(readFileSync(path, 'latin1').match(MARKERS))) {
      if (erased.get(marker) === 'complete' || (erased.has(marker) && path === logPath(folder)))
        yield `${marker} was erased, and is still in ${path}.`;
    }
  }
}

function* checkWrites(folder, history) {
  const lines = readLog(folder);
  const events = lines.map((line) => JSON.parse(line));
  const counts = new Map();
  for (const marker of lines.join().match(MARKERS) ?? [])
    counts.set(marker, (counts.get(marker) ?? 0) + 1);
  for (const [marker, count] of counts)
    if (count > 1) yield `${marker} is in the log ${count} times.`;
  for (const { marker, seq, citation, erasure } of history.all()) {
    const isSealed = citation.endsWith(`#${events[seq - 1]?.hash.slice(0, 12)}`);
    if (!isSealed || !(erasure || lines[seq - 1].includes(marker)))
      yield `${marker} was acknowledged as ${citation}, and is lost.`;
  }
  const times = events.map(({ timestamp }) => Date.parse(timestamp));
  if (times.some((time, at) => time < times[at - 1])) yield 'Time runs backwards in the log.';
}

async function answersOf(session, questions) {
  const answers = new Map();
  for (const question of questions) {
    // Warnings tell of the repairs made on the way, which a rebuild does not need.
    const { prompt, quality, diagnostics } = await session.checkout(question);
    answers.set(question, { prompt, quality, ...diagnostics, warning_count: undefined });
  }
  // The cursor may rest on any of the activity records at the end of the log.
  const { available, lag, facts, relations, missing_links } = await session.graphStatus();
  return answers.set('the graph', { available, lag, facts, relations, missing_links });
}

async function inspect(folder, backend, questions) {
  const notices = [];
  const onNotice = (notice) => notices.push(notice);
  const memory = new Memory({ ...memoryOptions(folder, backend), readOnly: true, onNotice });
  try {
    const session = await memory.session();
    const verification = await session.verify();
    // Without a reset. A checkout would not wait for a store that is far behind.
    if (verification.ok) await session.reproject();
    return { verification, notices, answers: await answersOf(session, questions) };
  } finally {
    await memory.close();
  }
}

/** Ranking weighs age, so two sets of answers are comparable only at one instant. */
async function atOneInstant(work) {
  const [now, instant] = [Date.now, Date.now()];
  Date.now = () => instant;
  try {
    return await work();
  } finally {
    Date.now = now;
  }
}

async function* checkAnswers({ folder, backend, history }, wasSwapped) {
  const clean = join(folder, '..', 'clean');
  rmSync(clean, { recursive: true, force: true });
  mkdirSync(clean);
  copyFileSync(logPath(folder), logPath(clean));
  const sample = [...history.lasting().slice(-2), ...history.erased().slice(-2)];
  const questions = [
    ...TOPICS.map((topic) => `What is the plan for ${topic}?`),
    ...sample.map(({ marker }) => marker),
  ];
  const [found, rebuilt] = await atOneInstant(async () => [
    await inspect(folder, backend, questions),
    await inspect(clean, backend, questions),
  ]);

  const { ok, broken_at_seq: seq, broken_reason: reason } = found.verification;
  if (!ok) yield `The chain is broken at event ${seq}: ${reason}.`;
  if (wasSwapped !== found.notices.some((notice) => notice.includes('cut short or replaced')))
    yield wasSwapped ? 'An older log was not reported.' : 'A sound log was reported as replaced.';
  const gone = history.gone();
  for (const [question, answer] of found.answers) {
    for (const [field, value] of Object.entries(rebuilt.answers.get(question))) {
      if (!isDeepStrictEqual(answer[field], value))
        yield `"${question}" has the ${field} ${JSON.stringify(answer[field])}, but after a rebuild ${JSON.stringify(value)}.`;
    }
    const shown = gone.find((marker) => marker !== question && answer.prompt?.includes(marker));
    if (shown) yield `"${question}" shows ${shown}, which was erased or superseded.`;
  }
}

/** Holds a workspace that nobody is using to its history. Gives a sentence for each violation. */
export async function check(trial, { wasSwapped = false } = {}) {
  const violations = [...checkErasures(trial.folder, trial.history)];
  for await (const violation of checkAnswers(trial, wasSwapped)) violations.push(violation);
  // Last, since a reader has by now finished any erasure that a kill left half done.
  return [...violations, ...checkWrites(trial.folder, trial.history)];
}
