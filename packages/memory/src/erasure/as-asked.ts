import type { LogEvent, PayloadPath } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { originOf } from '@zaxy/projection/internal';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { fieldSet } from '../history/payload-text.js';
import { cleanUp } from './clean-up.js';
import { Originals } from './originals.js';
import { isPermanent } from './scope.js';
import { erase, stepsOf } from './steps.js';
import { survives, Targets } from './targets.js';

/** Where this log's own events repeat a fact only to point at it. */
const POINTERS = fieldSet('supersedes entity_name query quotes');

/** With no paths, all of an event goes. */
type Asked = ReadonlyMap<number, PayloadPath[] | undefined>;

async function targetsOf(context: SessionContext, ledger: Ledger, asked: Asked): Promise<Targets> {
  const targets = new Targets(ledger);
  const originals = new Originals(ledger, targets);
  for (const event of await eventsAt(context, ledger, [...asked.keys()]))
    if (targets.add(event, asked.get(event.seq))) originals.add(event, true);
  const pointersIn = (event: LogEvent): PayloadPath[] => {
    const asides = originals.asidesIn(event).filter(({ text }) => originals.betrays(text));
    return [...originals.referencesIn(event), ...asides.map(({ path }) => path)].filter(([field]) =>
      POINTERS.has(String(field)),
    );
  };
  for await (const event of context.log.read({ toSeq: ledger.upTo, onDamage: () => undefined })) {
    const isOwn = !isPermanent(event) && !originOf(event) && !targets.has(event.seq);
    const mayPoint = isOwn && Object.keys(event.payload).some((field) => POINTERS.has(field));
    const paths = mayPoint ? pointersIn(event) : [];
    if (paths.length > 0 && survives(event, paths)) targets.add(event, paths);
  }
  return targets;
}

/**
 * Erases what another replica has erased. Unlike `forget`, it takes nothing that anyone here said.
 * Returns a sentence for each place that may still hold the content.
 */
export async function eraseAsAsked(
  context: SessionContext,
  asked: Asked,
  replica: string,
): Promise<string[]> {
  const steps = await context.read(async (ledger) =>
    stepsOf(context, ledger, await targetsOf(context, ledger, asked)),
  );
  await erase(context, steps, 'zaxy', { asked_by: replica });
  return cleanUp(context);
}
