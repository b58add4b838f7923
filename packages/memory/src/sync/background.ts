import { ZaxyError } from '@zaxy/eventloom';
import { noteOutcome, readChoices, Replica } from '@zaxy/sync';
import type { SessionContext } from '../context/context.js';
import type { Synced } from './result.js';
import { sync } from './sync.js';

const GIT_LIMIT_MS = 120_000;

function faultOf({ status, replicas, remote }: Synced): ZaxyError | undefined {
  if (status === 'needs_consent')
    return new ZaxyError('forbidden', `Nothing is sent to ${remote} until you agree to it.`, {
      remediation: 'Run `zaxy sync` once. It shows what would leave, and asks.',
    });
  const refused = replicas.find(({ trust, refused: why }) => trust === 'trusted' && why);
  const stranger = replicas.find(({ trust, refused: why }) => trust === 'untrusted' && !why);
  if (!refused)
    return (
      stranger &&
      new ZaxyError(
        'forbidden',
        `Nothing is taken from the replica ${stranger.id} (${stranger.author}), which you have not trusted.`,
        {
          remediation: `Run \`zaxy sync --trust ${stranger.id}\`, or to hear no more of it, \`--untrust ${stranger.id}\`.`,
        },
      )
    );
  const message = `The replica ${refused.id} (${refused.author}) was refused. ${refused.refused ?? ''}`;
  return new ZaxyError('log_damaged', message, { remediation: 'See `zaxy sync --status`.' });
}

/** Syncs with each remote for which that is on. It asks nothing, and leaves its failures for `doctor`. */
export async function syncInBackground(context: SessionContext): Promise<void> {
  const { settings } = context.services;
  // Opening it first tells a copy of the folder from the original.
  const replica = readChoices(settings, context.id) && (await Replica.open(settings, context.id));
  replica?.close();
  for (const { name, isAuto } of Object.values(replica?.choices.remotes ?? {})) {
    if (!isAuto) continue;
    const fault = await sync(context, { remote: name, unattendedFor: GIT_LIMIT_MS }).then(
      faultOf,
      (error: unknown) => error,
    );
    if (fault) noteOutcome(settings, context.id, name, fault);
  }
}
