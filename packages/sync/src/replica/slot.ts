import { join } from 'node:path';
import { readState, zaxyHome } from '@zaxy/workspace';

export const slotPath = (folder: string): string => join(folder, 'slot.json');
export const choicesPath = (slot: string): string => join(zaxyHome(), 'replicas', `${slot}.json`);

/** Names the file of a folder's choices. It is random, so that no download can name another's. */
export function readSlot(folder: string): string | undefined {
  const slot = readState<{ slot: string }>(slotPath(folder))?.slot;
  return /^[\da-f-]{36}$/.exec(String(slot))?.[0];
}
