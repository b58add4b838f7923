import { maskSecrets } from '@zaxy/eventloom';
import { conflictsAt } from '@zaxy/projection/internal';
import { readChoices, readFailures } from '@zaxy/sync';
import type { Finding } from '@zaxy/workspace';
import { counted } from '../base/counted.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import type { Check } from './check.js';

/** It reaches no remote. */
async function run(context: SessionContext): Promise<Finding> {
  const { settings } = context.services;
  const [[remote, failure] = []] = Object.entries(readFailures(settings, context.id));
  if (failure) {
    const message = `The sync with ${maskSecrets(remote ?? '')} failed at ${failure.at}. ${failure.message}`;
    return { status: 'warning', message, fix: failure.remediation };
  }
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

/** None for a session that does not sync. */
export function syncChecks({ services, id }: SessionContext): Check[] {
  const remotes = readChoices(services.settings, id)?.remotes ?? {};
  return Object.keys(remotes).length > 0 ? [{ name: 'sync', run }] : [];
}
