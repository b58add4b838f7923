import { formatCitation, type JsonObject, type LogEvent } from '@zaxy/eventloom';
import { recordKey, type Ledger } from '@zaxy/projection';
import { privateEvents } from '@zaxy/projection/internal';
import { conversationRecordId } from '../base/erased-span.js';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { effectsOf, type Effects } from './effects.js';
import type { Target, Targets } from './targets.js';

export type Step = Target & Effects;

/** With room to spare in a payload of 1 MiB. */
const BATCH_BYTES = 600_000;
const VOUCHER_BYTES = 200;
const BYTES_PER_BLANK = 32;
const EVENTS_PER_READ = 200;

export async function* targetedEvents(
  context: SessionContext,
  ledger: Ledger,
  targets: Targets,
): AsyncGenerator<[Target, LogEvent]> {
  const waiting = targets.inOrder();
  while (waiting.length > 0) {
    const some = new Map(waiting.splice(0, EVENTS_PER_READ).map((each) => [each.seq, each]));
    for (const event of await eventsAt(context, ledger, [...some.keys()]))
      yield [some.get(event.seq) as Target, event];
  }
}

/** `conversations` are the record ids of those that must not be imported again. */
export async function stepsOf(
  context: SessionContext,
  ledger: Ledger,
  targets: Targets,
  conversations?: ReadonlySet<string>,
): Promise<Step[]> {
  const [steps, withheld] = [[] as Step[], privateEvents(ledger.map)];
  for await (const [target, event] of targetedEvents(context, ledger, targets)) {
    const effects = await effectsOf(context, ledger, event, targets, withheld);
    const conversation = conversationRecordId(event) ?? '';
    if (conversations?.has(conversation)) effects.record_keys.push(recordKey(conversation));
    steps.push({ ...target, ...effects });
  }
  return steps;
}

/** One erasure event can vouch for only so many lines. */
function* batches(steps: readonly Step[]): Generator<Step[]> {
  for (let next = 0; next < steps.length;) {
    const batch: Step[] = [];
    for (let bytes = 0; next < steps.length && bytes < BATCH_BYTES; next++) {
      const step = steps[next] as Step;
      const { seq, hash, paths = [], ...effects } = step;
      bytes += VOUCHER_BYTES + paths.length * BYTES_PER_BLANK + JSON.stringify(effects).length;
      batch.push(step);
    }
    yield batch;
  }
}

/** Blanks the lines. Returns the citations of the events that record it. */
export async function erase(
  { log, id }: SessionContext,
  steps: readonly Step[],
  actor: string,
  more: JsonObject,
): Promise<string[]> {
  const citations: string[] = [];
  for (const batch of batches(steps)) {
    const turns = batch.flatMap(({ provisional_turns: its }) => its);
    const received = batch.flatMap((step) => step.received);
    const withheld = [...new Set(batch.flatMap((step) => step.private))];
    const targets = batch
      .map(({ seq, hash, paths }) => ({ seq, hash, paths }))
      .sort((a, b) => a.seq - b.seq);
    const details = {
      closed: batch.flatMap(({ closed }) => closed),
      record_keys: [...new Set(batch.flatMap(({ record_keys: keys }) => keys))],
      ...more,
      ...(turns.length > 0 && { provisional_turns: turns }),
      ...(received.length > 0 && { received }),
      ...(withheld.length > 0 && { private: withheld }),
    };
    citations.push(formatCitation(id, await log.erase({ actor, targets, details })));
  }
  return citations;
}
