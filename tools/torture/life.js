import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { FALSE_LOCKS } from '../testing/index.js';
import { logPath } from './workspace.js';

const MAX_STEPS_SURVIVED = 5;
const BLOCK_BYTES = 512;
/** A worker that is silent for this long hangs. */
const SILENCE_MS = 90_000;

function newJob({ folder, backend, history }, life, random) {
  const doomed = history.awaitingErasure();
  return {
    seed: random.fraction(),
    life,
    folder,
    backend,
    longLived: random.chance(0.5),
    clockStepsBackAt: random.chance(0.25) ? random.below(2) : undefined,
    lasting: random.pick(history.lasting())?.marker,
    gone: history.gone(),
    // Either kind of write is as likely to go, though turns are far more.
    doomed: [doomed, doomed.filter(({ topic }) => topic)].flatMap(
      (some) => random.pick(some) ?? [],
    ),
  };
}

/** Mostly just past the log's end, so that a write is cut in the middle; else too low for any file. */
function sizeLimit(folder, random) {
  const size = statSync(logPath(folder), { throwIfNoEntry: false })?.size ?? 0;
  return (random.chance(0.7) ? Math.ceil(size / BLOCK_BYTES) : 0) + random.below(12);
}

/** Runs one worker, and kills it at a random moment of one of its first steps. */
export async function live(trial, life, random) {
  const { history, tally, violations, stepTimes } = trial;
  const blocks = random.chance(0.15) ? sizeLimit(trial.folder, random) : 'unlimited';
  const expected = ['backend_unavailable', ...(blocks === 'unlimited' ? [] : ['write_failed'])];
  // The other workers are the host of those containers.
  const isInContainer = trial.hasFalseLocks && random.chance(0.8);
  if (isInContainer) tally('workers whose flock excludes nobody');
  const job = JSON.stringify(newJob(trial, life, random));
  const command = [process.execPath, ...(isInContainer ? FALSE_LOCKS : []), trial.worker, job];
  const child = spawn('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', ...command], {
    env: { PATH: process.env.PATH, HOME: trial.home },
  });
  const ended = once(child, 'close');
  let [stderr, killed, step, stepsLeft] = ['', false, undefined, random.below(MAX_STEPS_SURVIVED)];
  const moment = random.fraction();
  const kill = () => (killed = child.kill('SIGKILL'));
  const watchdog = setTimeout(() => {
    violations.push(`Worker ${life} hung in ${step?.name ?? 'its start'}.`);
    kill();
  }, SILENCE_MS);
  child.stderr.on('data', (text) => (stderr += text));

  const begin = (name) => {
    const now = performance.now();
    if (step) stepTimes[step.name] = now - step.since;
    step = { name, since: now };
    if (stepsLeft-- === 0) setTimeout(kill, moment * (stepTimes[name] ?? 10));
  };
  for await (const line of createInterface(child.stdout)) {
    const message = JSON.parse(line);
    watchdog.refresh();
    if (message.begins) begin(message.begins);
    if (message.clockStepped) tally('clock steps');
    if (message.violation) violations.push(message.violation);
    for (const write of message.wrote ?? []) {
      history.add(write);
      tally('acknowledged writes');
    }
    if (message.erasing) history.writes.get(message.erasing).erasure ??= 'begun';
    if (message.erased) {
      history.writes.get(message.erased).erasure = message.complete ? 'complete' : 'acknowledged';
      tally('acknowledged erasures');
    }
    if (expected.includes(message.failed)) tally(`refused with ${message.failed}`);
    else if (message.failed) violations.push(`${message.failed} in ${message.message}`);
  }

  const [code, signal] = await ended;
  clearTimeout(watchdog);
  if (killed && signal === 'SIGKILL') tally('kills', `kills in ${step?.name}`);
  else violations.push(`Worker ${life} died of ${signal ?? code} in ${step?.name}: ${stderr}`);
}
