import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifPossible } from '@zaxy/eventloom';
import type { Cues } from '@zaxy/lessons';
import { readState, writeState } from '@zaxy/workspace';

/** Cues as they stood after the event with this hash. */
export interface SavedCues extends Cues {
  hash: string;
}

const pathIn = (indexPath: string): string => join(indexPath, 'cues.json');

export function readCues(indexPath: string): SavedCues | undefined {
  const { hash, errors, files } = readState<SavedCues>(pathIn(indexPath)) ?? {};
  const isWhole =
    typeof hash === 'string' && typeof errors === 'string' && typeof files === 'string';
  return isWhole ? { hash, errors, files } : undefined;
}

/** Each version is true as of its event, so it does not matter which of two writers wins. */
export function saveCues(indexPath: string, cues: SavedCues): void {
  ifPossible(() => writeState(pathIn(indexPath), cues));
}

export function removeCues(indexPath: string): void {
  rmSync(pathIn(indexPath), { force: true });
}
