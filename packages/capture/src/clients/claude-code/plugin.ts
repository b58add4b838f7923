import { PLUGIN_ID } from '../../config/contract.js';
import { objectOf } from '../../input/values.js';
import type { ClientPlugin } from '../descriptor.js';
import { claudeHookSettings } from './config.js';

export const claudePlugin: ClientPlugin = {
  files: (host) =>
    (['local', 'project', 'user'] as const).map((scope) => claudeHookSettings(host, scope).path),
  switchIn: (config) => objectOf(config.enabledPlugins)[PLUGIN_ID],
  howToSwitchOff: `run \`claude plugin disable ${PLUGIN_ID} --scope local\``,
};
