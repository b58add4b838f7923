import { PERSONAL } from '@zaxy/eventloom';
import { conflictsAt } from '@zaxy/projection/internal';
import { readChoices, readFailures } from '@zaxy/sync';
import { Settings, type Finding } from '@zaxy/workspace';
import { counted } from '../base/counted.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import type { Check } from './check.js';

function failureOf(settings: Settings, session: string): Finding | undefined {
  const [[remote, failure] = []] = Object.entries(readFailures(settings, session));
  if (!failure) return undefined;
  const message = `The automatic sync with ${remote ?? ''} needed you at ${failure.at}. ${failure.message}`;
  return { status: 'warning', message, fix: failure.remediation };
}

/** It reaches no remote. */
async function run(context: SessionContext): Promise<Finding> {
  const { settings } = context.services;
  const failure = failureOf(settings, context.id);
  if (failure) return failure;
  const conflicts = await context.read((ledger) => conflictsAt(ledger, presentOf(ledger)).length);
  if (conflicts > 0)
    return {
      status: 'warning',
      message: `Replicas disagree: ${counted(conflicts, 'conflict')}.`,
      fix: '`zaxy sync --status` shows the versions, and how to settle them.',
    };
  const { remotes = {} } = readChoices(settings, context.id) ?? {};
  const ways = Object.values(remotes).map(
    ({ shown, isAuto }) => `${shown} (${isAuto ? 'automatically' : 'by hand'})`,
  );
  return { status: 'ok', message: `Syncs with ${ways.join(', ')}. No failure is on record.` };
}

/** None for a memory that does not sync. Personal memory has no doctor of its own. */
export function syncChecks({ services, id }: SessionContext): Check[] {
  const remotes = readChoices(services.settings, id)?.remotes ?? {};
  const personal = services.remote
    ? undefined
    : failureOf(new Settings({ personal: true }), PERSONAL);
  const fix = `${personal?.fix ?? ''} Add --global, since this is personal memory.`;
  return [
    ...(Object.keys(remotes).length > 0 ? [{ name: 'sync', run }] : []),
    ...(personal
      ? [{ name: 'personal-sync', run: () => Promise.resolve({ ...personal, fix }) }]
      : []),
  ];
}
