import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '@zaxy/capture';
import { clientOf, CLIENTS, type ClientId } from '@zaxy/capture/internal';
import { holdsEverything, type Settings } from '@zaxy/workspace';
import { clientHome } from '../base/client-home.js';
import { hostOf } from '../base/host.js';

/** The clients with hooks that this user has, and any that the project shows signs of. */
export function detectClients(settings: Settings): ClientId[] {
  const installed = HOOK_CLIENTS.filter(
    (client) => clientOf(client).signs && existsSync(clientHome(settings, client)),
  );
  const { projectRoot } = hostOf(settings);
  // In the home folder, those signs are the user's settings for every project.
  const inProject = (holdsEverything(projectRoot) ? [] : CLIENTS).filter(({ signs }) =>
    signs?.some((sign) => existsSync(join(projectRoot, sign))),
  );
  return [...new Set([...installed, ...inProject.map(({ id }) => id)])];
}
