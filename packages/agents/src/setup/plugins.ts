import { existsSync } from 'node:fs';
import { CLIENTS, type ClientId, type ClientPlugin } from '@zaxy/capture/internal';
import { readState, readTextFile, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import { readToml } from '../base/toml.js';

export interface EnabledPlugin {
  client: ClientId;
  title: string;
  /** The file that switches it on. */
  path: string;
  howToSwitchOff: string;
}

async function switchOf(plugin: ClientPlugin, path: string): Promise<unknown> {
  if (!existsSync(path) || !readTextFile(path).includes('zaxy')) return undefined;
  // A client reports a file of its own that it cannot parse.
  const config = path.endsWith('.toml') ? await readToml(path).catch(() => ({})) : readState(path);
  return plugin.switchIn(config ?? {});
}

/** The clients that have Zaxy's plugin switched on in this project. */
export async function enabledPlugins(settings: Settings): Promise<EnabledPlugin[]> {
  const found: EnabledPlugin[] = [];
  for (const { id, title, plugin } of CLIENTS) {
    if (!plugin) continue;
    for (const path of plugin.files(hostOf(settings))) {
      const value = await switchOf(plugin, path);
      if (value) found.push({ client: id, title, path, howToSwitchOff: plugin.howToSwitchOff });
      if (value !== undefined) break;
    }
  }
  return found;
}

/** For `uninstall`, which does not edit a plugin's switch: that is the client's. */
export async function pluginNotes(settings: Settings): Promise<string[]> {
  return (await enabledPlugins(settings)).map(
    ({ title, howToSwitchOff }) =>
      `The Zaxy plugin for ${title} is still on, and goes on recording here. To stop it in this project, ${howToSwitchOff}.`,
  );
}
