import { dirname, join } from 'node:path';
import type { HookClient } from '@zaxy/capture';
import { hooksOf } from '@zaxy/capture/internal';
import { readProjectId, readState, registrationPath } from '@zaxy/workspace';
import type { Registration, Settings } from '@zaxy/workspace';
import { hostOf } from './host.js';

/** The folder of the user's own settings for a client. */
export function clientHome(settings: Settings, client: HookClient): string {
  return hooksOf(client).home(hostOf(settings));
}

export function launcherOf(settings: Settings, client: HookClient): string {
  return join(clientHome(settings, client), 'zaxy', 'zaxy.cjs');
}

export function ownRegistrationPath(settings: Settings, client: HookClient): string | undefined {
  const id = readProjectId(settings.root);
  return id && registrationPath(dirname(launcherOf(settings, client)), id);
}

export function registrationOf(
  settings: Settings,
  client: HookClient,
): Partial<Registration> | undefined {
  const path = ownRegistrationPath(settings, client);
  return path ? readState<Registration>(path) : undefined;
}
