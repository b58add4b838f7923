import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '@zaxy/eventloom';
import { objectOf } from '../input/values.js';
import type { ConfigFile } from './contract.js';
import type { SettingsText } from './editable.js';
import type { HookSettings } from './hook-entry.js';
import { openSettings, prune, remainder } from './settings-text.js';

/** Shown while the hook runs. It also marks the entry as Zaxy's, whatever its command is. */
const STATUS_MESSAGE = 'Zaxy memory';
const HAND_WRITTEN = /zaxy\S{0,40} hook --client[ =]([\w-]+?)(?:-code)?(?![\w-])/;

interface Handler {
  event: string;
  group: number;
  index: number;
  fields: JsonObject;
}

function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

function isZaxys(
  { statusMessage, command, args }: JsonObject,
  clients: readonly string[],
): boolean {
  const words = [command, ...listOf(args)].filter((word) => typeof word === 'string');
  return (
    statusMessage === STATUS_MESSAGE ||
    clients.includes(HAND_WRITTEN.exec(words.join(' '))?.[1] ?? '')
  );
}

function zaxyHandlers(settings: SettingsText, clients: readonly string[]): Handler[] {
  return Object.entries(objectOf(settings.get(['hooks']))).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, group) =>
      listOf(objectOf(entry).hooks)
        .map((handler, index) => ({ event, group, index, fields: objectOf(handler) }))
        .filter(({ fields }) => isZaxys(fields, clients)),
    ),
  );
}

function removeHandlers(settings: SettingsText, handlers: readonly Handler[]): void {
  for (const { event, group, index } of handlers.toReversed()) {
    const keys = ['hooks', event, group];
    const isAlone = listOf(settings.get([...keys, 'hooks'])).length === 1;
    prune(settings, isAlone ? keys : [...keys, 'hooks', index]);
  }
}

/** Edits Zaxy's entries in a file of `{ hooks: { <event>: [{ hooks: [<handler>] }] } }`. */
export function hooksFile(hooks: HookSettings, clients: readonly string[]): ConfigFile {
  const { path, scope } = hooks;
  return {
    path,
    scope,
    async add(text, launch) {
      const settings = await openSettings(path, 'jsonc', text);
      const invocation = hooks.invocation(launch);
      const isCurrent = ({ fields }: Handler): boolean =>
        ['command', 'args'].every((name) => isDeepStrictEqual(fields[name], invocation[name]));
      for (const [event, timeout] of Object.entries(hooks.timeouts)) {
        const present = zaxyHandlers(settings, clients).filter(
          (handler) => handler.event === event,
        );
        const current = present.find(isCurrent);
        const stale = present.filter((handler) => handler !== current);
        if (!current) {
          const handler = {
            type: 'command',
            ...invocation,
            timeout,
            statusMessage: STATUS_MESSAGE,
          };
          const end = listOf(settings.get(['hooks', event])).length;
          settings.set(['hooks', event, end], { hooks: [handler] });
        }
        removeHandlers(settings, stale);
      }
      return settings.toString();
    },
    async remove(text) {
      const settings = await openSettings(path, 'jsonc', text);
      const handlers = zaxyHandlers(settings, clients);
      if (handlers.length === 0) return text;
      removeHandlers(settings, handlers);
      return remainder(settings);
    },
    async find(text) {
      const handlers = zaxyHandlers(await openSettings(path, 'jsonc', text), clients);
      if (handlers.length === 0) return undefined;
      return Object.fromEntries(handlers.map(({ event, fields }) => [event, fields]));
    },
  };
}
