// Uses memory without pause until it is killed, and tells the runner of each step.
import { writeSync } from 'node:fs';
import { setImmediate as turn } from 'node:timers/promises';
import { Memory } from '@zaxy/memory';
import { Random } from './random.js';
import { markerOf, memoryOptions, TOPICS } from './workspace.js';

const job = JSON.parse(process.argv[2]);
const random = new Random(job.seed);
const memory = new Memory({ ...memoryOptions(job.folder, job.backend), longLived: job.longLived });
const session = await memory.session();
let count = 0;

// Synchronous, so that nothing acknowledged is still in this process when it dies.
const tell = (message) => writeSync(1, `${JSON.stringify(message)}\n`);

function newWrite(fields) {
  return { marker: markerOf(job.life, count++), doomed: random.chance(0.2), ...fields };
}

async function decide() {
  const write = newWrite({ topic: random.pick(TOPICS) });
  const payload = { decision: `Plan for ${write.topic}`, rationale: `Because of ${write.marker}` };
  const { citation } = await session.append({ type: 'decision.made', actor: 'user', payload });
  tell({ wrote: [{ ...write, citation }] });
}

async function talk() {
  const writes = Array.from({ length: 1 + random.below(24) }, () => newWrite());
  const citations = await session.appendAll(
    writes.map(({ marker }) => ({
      type: 'transcript.turn',
      actor: 'user',
      payload: {
        source: 'torture',
        role: 'user',
        conversation: `life ${job.life}`,
        content: `On ${random.pick(TOPICS)} we heard of ${marker} at the café.`,
      },
    })),
  );
  tell({ wrote: writes.map((write, at) => ({ ...write, citation: citations[at] })) });
}

async function checkout() {
  const { prompt } = await session.checkout(`What is the plan for ${random.pick(TOPICS)}?`);
  const shown = job.gone.find((marker) => prompt.includes(marker));
  if (shown) tell({ violation: `A checkout showed ${shown}, which was erased or superseded.` });
}

/** A query, since a checkout would write the marker into the log as part of its activity record. */
async function query() {
  if (!job.lasting) return;
  const { items } = await session.query(job.lasting);
  if (!items.some(({ content }) => content.includes(job.lasting)))
    tell({ violation: `A query missed ${job.lasting}, which was acknowledged before it.` });
}

async function erase() {
  const write = job.doomed.pop();
  if (!write) return talk();
  tell({ erasing: write.marker });
  const { complete } = await session.forget({ citations: [write.citation] });
  tell({ erased: write.marker, complete });
}

const reproject = () => session.reproject({ reset: random.chance(0.5) });

function stepClockBack() {
  const [now, step] = [Date.now, random.pick([50, 60_000, 86_400_000])];
  Date.now = () => now() - step;
}

const STEPS = { decide, talk, checkout, query, erase, reproject };
const MIX = 'decide decide decide talk talk checkout checkout query erase reproject'.split(' ');

for (let step = 0; ; step++) {
  if (step === job.clockStepsBackAt) stepClockBack();
  const name = random.pick(MIX);
  tell({ begins: name, clockStepped: step === job.clockStepsBackAt });
  try {
    await STEPS[name]();
  } catch (error) {
    tell({ failed: error.code ?? 'none', message: `${name}: ${error.message}` });
  }
  await turn();
}
