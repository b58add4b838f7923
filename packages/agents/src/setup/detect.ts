import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { HOOK_CLIENTS } from '@zaxy/capture';
import { CLIENTS, type ClientId } from '@zaxy/capture/internal';
import type { Settings } from '@zaxy/workspace';
import { clientHome } from '../base/client-home.js';

/** The clients with hooks that this user has, and any that the project shows signs of. */
export function detectClients(settings: Settings): ClientId[] {
  const installed = HOOK_CLIENTS.filter((client) => existsSync(clientHome(settings, client)));
  const inProject = CLIENTS.filter(({ signs }) =>
    signs?.some((sign) => existsSync(join(settings.root, sign))),
  );
  return [...new Set([...installed, ...inProject.map(({ id }) => id)])];
}
