import { PLUGIN_ID } from '../../config/contract.js';
import { objectOf } from '../../input/values.js';
import type { ClientPlugin } from '../descriptor.js';
import { codexConfigs } from './folders.js';

export const codexPlugin: ClientPlugin = {
  files: codexConfigs,
  switchIn: (config) => objectOf(objectOf(config.plugins)[PLUGIN_ID]).enabled,
  howToSwitchOff: `put \`plugins."${PLUGIN_ID}".enabled = false\` at the top of .codex/config.toml, and trust the project`,
};
