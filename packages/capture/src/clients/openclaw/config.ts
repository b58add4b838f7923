import { OWN_FILE_MARK, type Addition } from '../../config/additions.js';
import type { HookSettings } from '../../config/hook-entry.js';
import { joinOn, type Host } from '../../host.js';
import { pluginHooks } from '../common/plugin.js';
import { OPENCLAW_PLUGIN } from './plugin.js';

export function openclawHome(host: Host): string {
  const { OPENCLAW_STATE_DIR: state, OPENCLAW_HOME: home } = host.env;
  return state || joinOn(host, home || host.home, '.openclaw');
}

export function openclawConfig(host: Host): string {
  return host.env.OPENCLAW_CONFIG_PATH || joinOn(host, openclawHome(host), 'openclaw.json');
}

const inPlugin = (host: Host, name: string): string =>
  joinOn(host, openclawHome(host), 'extensions', 'zaxy', name);

export function openclawHookSettings(host: Host): HookSettings {
  return pluginHooks('openclaw', inPlugin(host, 'index.js'), OPENCLAW_PLUGIN);
}

/** The plugin's manifests, and the settings that let it run. */
export function openclawCompanions(host: Host): Addition[] {
  const manifest = (name: string, fields: object): Addition => ({
    path: inPlugin(host, name),
    text: `${JSON.stringify({ ...fields, description: OWN_FILE_MARK }, null, 2)}\n`,
  });
  const config = {
    path: openclawConfig(host),
    scope: 'user',
    syntax: 'json5',
    includeKey: '$include',
  } as const;
  return [
    manifest('package.json', {
      name: 'zaxy',
      type: 'module',
      openclaw: { extensions: ['./index.js'] },
    }),
    manifest('openclaw.plugin.json', {
      id: 'zaxy',
      activation: { onStartup: true },
      contracts: { agentToolResultMiddleware: ['openclaw', 'codex'] },
      configSchema: { type: 'object', properties: {} },
    }),
    {
      ...config,
      keys: ['plugins', 'entries', 'zaxy'],
      value: { enabled: true, hooks: { allowConversationAccess: true } },
    },
    { ...config, keys: ['plugins', 'allow'], value: ['zaxy'], onlyIfPresent: true },
  ];
}
