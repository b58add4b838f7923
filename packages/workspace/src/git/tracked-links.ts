import { lstatSync, readdirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import { isTracked } from './tracking.js';

/** What Zaxy writes to. A folder that it was merely pointed at may hold much else. */
const OWN_NAME = /^(?:index|projections|runtime|torn|\.gitignore)$|\.jsonl$/i;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    // It is not there yet, or no longer. Any other fault is reported by whatever uses the folder.
    if (systemCodeOf(error)) return [];
    throw error;
  }
}

function* linksIn(folder: string, names?: RegExp): Generator<string> {
  for (const entry of entriesOf(folder)) {
    if (names && !names.test(entry.name)) continue;
    if (entry.isSymbolicLink()) yield join(folder, entry.name);
    else if (entry.isDirectory()) yield* linksIn(join(folder, entry.name));
  }
}

function* linksOf(eventloomPath: string): Generator<string> {
  try {
    if (lstatSync(eventloomPath, { throwIfNoEntry: false })?.isSymbolicLink()) yield eventloomPath;
  } catch (error) {
    // As above.
    if (!systemCodeOf(error)) throw error;
  }
  yield* linksIn(eventloomPath, OWN_NAME);
}

/** Zaxy overwrites and deletes in its folder, so a clone's link there could aim that anywhere. */
export function refuseTrackedLinks(eventloomPath: string): void {
  for (const link of linksOf(eventloomPath)) {
    if (!isTracked(link)) continue;
    throw new ZaxyError('invalid_settings', `${link} is a link that git tracks.`, {
      remediation: 'Remove the link, or set EVENTLOOM_PATH to another folder.',
    });
  }
}
