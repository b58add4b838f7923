import type { Ledger } from '@zaxy/projection';
import { RECORDS } from '@zaxy/projection/internal';
import { ownIds, readChoices } from '@zaxy/sync';
import type { SessionContext } from '../context/context.js';
import type { Targets } from './targets.js';

/** What the user must know of erased content that a sync has carried. */
export function copiesInReplicas(
  { services, id }: SessionContext,
  ledger: Ledger,
  targets: Targets,
): string[] {
  const held = targets.inOrder().flatMap(({ seq }) => RECORDS.all(ledger.map, seq));
  if (held.length === 0) return [];
  const choices = readChoices(services.settings, id);
  const [self] = choices ? ownIds(choices) : [];
  const isShared = held.some(({ isReceived, replica }) => !isReceived || replica === self);
  const others = new Set(held.map(({ replica }) => replica).filter((replica) => replica !== self));
  return [
    ...(isShared
      ? [
          "This was shared. Run `zaxy sync` with each remote: until then it stays there, in the other replicas and in sync's git objects here.",
        ]
      : []),
    ...[...others].map(
      (replica) =>
        `The replica ${replica} (${choices?.trusted[replica] ?? 'not trusted'}) published this. It stays on the remote and in sync's git objects here until that replica erases it, which the next \`zaxy sync\` asks for, or its ref is deleted.`,
    ),
  ];
}
