import type { Damage } from './contract.js';

/** Records a repair, and the citations that it changed. */
export const REPAIR_EVENT = 'log.repaired';

export function forkAt(seq: number): Damage {
  const reason = 'it is forked, as by a git merge or a file-sync tool';
  return { seq, reason, forked: true };
}
