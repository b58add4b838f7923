import type { Memory, Session } from '@zaxy/memory';
import { oneLine } from '../output.js';

type Adoption = Awaited<ReturnType<Session['adopt']>>;

/** What `init` says of a log that came with a clone. */
export interface Cloned {
  /** Set by `--adopt`. */
  adoption: Adoption | null;
  warnings: string[];
}

export async function settleClone(
  memory: Memory,
  { adopt, dryRun = false }: { adopt?: boolean; dryRun?: boolean },
): Promise<Cloned> {
  const session = await memory.session();
  if (adopt) return { adoption: await session.adopt(dryRun), warnings: [] };
  const warning = session.cloneWarning();
  return { adoption: null, warnings: warning ? [warning] : [] };
}

function listed(title: string, facts: Adoption['gained']): string[] {
  const lines = facts.map(({ entity_name: name, citation }) => `  ${oneLine(name)}  ${citation}`);
  return lines.length > 0 ? [title, ...lines] : [];
}

export function describeClone({ adoption, warnings }: Cloned, dryRun: boolean): string[] {
  if (!adoption) return warnings.map((warning) => `Warning: ${warning}`);
  const { path, gained, retired } = adoption;
  if (!path && !dryRun)
    return [
      'There is nothing to adopt: the memory is in no working tree of git, so no clone or pull brings events to it.',
    ];
  return [
    path
      ? `Adopted: what git brings to this memory, now and in later pulls, counts as yours. To undo that, delete ${path}.`
      : 'What git brings to this memory, now and in later pulls, would count as yours.',
    ...listed('Rules and preferences from the clone:', gained),
    ...listed('Yours that the clone retires:', retired),
  ];
}
