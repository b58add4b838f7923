import { PLUGIN_ID } from '../../config/contract.js';
import { joinOn } from '../../host.js';
import { objectOf } from '../../input/values.js';
import type { ClientPlugin } from '../descriptor.js';
import { codexHome } from './folders.js';

export const codexPlugin: ClientPlugin = {
  files: (host) => [
    joinOn(host, host.projectRoot, '.codex', 'config.toml'),
    joinOn(host, codexHome(host), 'config.toml'),
  ],
  switchIn: (config) => objectOf(objectOf(config.plugins)[PLUGIN_ID]).enabled,
  howToSwitchOff: `put \`plugins."${PLUGIN_ID}".enabled = false\` at the top of .codex/config.toml, and trust the project`,
};
