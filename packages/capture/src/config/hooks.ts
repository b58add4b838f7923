import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@zaxy/eventloom';
import { listOf, objectOf, textOf } from '../input/values.js';
import { removeOwnFile, replaceOwnFile } from './addition-file.js';
import { OWN_FILE_MARK } from './additions.js';
import type { ConfigFile } from './contract.js';
import type { SettingsText } from './editable.js';
import { HOOK_LABEL, type Handler, type HookModule } from './hook-entry.js';
import type { HookSettings, ListedHooks } from './hook-entry.js';
import { openSettings, prune, remainder } from './settings-text.js';

const HAND_WRITTEN = /zaxy\S{0,40} hook --client[ =]([\w-]+?)(?:-code)?(?![\w-])/;
/** Holds the place of a group that was Zaxy's. */
const EMPTY_GROUP = { hooks: [] };

function isZaxys(
  { statusMessage, name, command, args }: JsonObject,
  clients: readonly string[],
): boolean {
  const words = [command, ...listOf(args)].filter((word) => typeof word === 'string');
  return (
    (statusMessage ?? name) === HOOK_LABEL ||
    clients.includes(HAND_WRITTEN.exec(words.join(' '))?.[1] ?? '')
  );
}

export function zaxyHandlers(settings: SettingsText, clients: readonly string[]): Handler[] {
  return Object.entries(objectOf(settings.get(['hooks']))).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, group) => {
      const { hooks, matcher } = objectOf(entry);
      return listOf(hooks)
        .map((handler, index) => {
          return { event, group, index, matcher: textOf(matcher), fields: objectOf(handler) };
        })
        .filter(({ fields }) => isZaxys(fields, clients));
    }),
  );
}

function removeHandlers(
  settings: SettingsText,
  handlers: readonly Handler[],
  keepsPlaces = false,
): void {
  for (const { event, group, index } of handlers.toReversed()) {
    const keys = ['hooks', event, group];
    const isAlone = listOf(settings.get([...keys, 'hooks'])).length === 1;
    const isFollowed = listOf(settings.get(['hooks', event])).length > group + 1;
    if (isAlone && isFollowed && keepsPlaces) settings.set(keys, EMPTY_GROUP);
    else prune(settings, isAlone ? keys : [...keys, 'hooks', index]);
  }
}

function addGroup(settings: SettingsText, event: string, group: JsonObject): void {
  const groups = listOf(settings.get(['hooks', event]));
  const empty = groups.findIndex((each) => isDeepStrictEqual(each, EMPTY_GROUP));
  settings.set(['hooks', event, empty < 0 ? groups.length : empty], group);
}

/** Edits Zaxy's entries in a file of `{ hooks: { <event>: [{ hooks: [<handler>] }] } }`. */
function listFile(hooks: ListedHooks, clients: readonly string[]): ConfigFile {
  const { path, scope, keepsPlaces } = hooks;
  return {
    path,
    scope,
    async add(text, launch) {
      const settings = await openSettings(path, 'jsonc', text);
      const invocation = hooks.invocation(launch);
      const isCurrent = ({ fields }: Handler): boolean =>
        ['command', 'args'].every((name) => isDeepStrictEqual(fields[name], invocation[name]));
      for (const [event, timeout] of Object.entries(hooks.timeouts)) {
        const present = zaxyHandlers(settings, clients).filter((each) => each.event === event);
        const matcher = hooks.matchers?.[event];
        const kept = present.find(isCurrent) ?? present.find((each) => each.matcher === matcher);
        const labels = hooks.labels?.(timeout) ?? { timeout, statusMessage: HOOK_LABEL };
        const handler = { type: 'command', ...invocation, ...labels };
        if (!kept) addGroup(settings, event, { ...(matcher && { matcher }), hooks: [handler] });
        else if (!isCurrent(kept))
          settings.set(['hooks', event, kept.group, 'hooks', kept.index], handler);
        const others = present.filter((each) => each !== kept);
        removeHandlers(settings, others, keepsPlaces);
      }
      return settings.toString();
    },
    async remove(text) {
      const settings = await openSettings(path, 'jsonc', text);
      const handlers = zaxyHandlers(settings, clients);
      if (handlers.length === 0) return text;
      removeHandlers(settings, handlers, keepsPlaces);
      return remainder(settings);
    },
    async find(text) {
      const handlers = zaxyHandlers(await openSettings(path, 'jsonc', text), clients);
      if (handlers.length === 0) return undefined;
      return Object.fromEntries(handlers.map(({ event, fields }) => [event, fields]));
    },
  };
}

function moduleFile(hooks: HookModule): ConfigFile {
  const { path, scope } = hooks;
  return {
    path,
    scope,
    add: async (text, launch) => Promise.resolve(replaceOwnFile(path, text, hooks.text(launch))),
    remove: removeOwnFile,
    find(text) {
      const command = text.includes(OWN_FILE_MARK) ? hooks.commandIn(text) : undefined;
      const events = Object.keys(hooks.timeouts);
      return Promise.resolve(command && Object.fromEntries(events.map((each) => [each, command])));
    },
  };
}

export function hooksFile(hooks: HookSettings, clients: readonly string[]): ConfigFile {
  return 'text' in hooks ? moduleFile(hooks) : listFile(hooks, clients);
}
