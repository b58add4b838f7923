import { dirname } from 'node:path';
import { hookConfig, type HookClient } from '@zaxy/capture';
import type { Settings } from '@zaxy/workspace';
import { hostOf } from './host.js';

/** The folder of the user's own settings for a client. */
export function clientHome(settings: Settings, client: HookClient): string {
  return dirname(hookConfig(client, hostOf(settings), 'user').path);
}
