import { listOf } from '../input/values.js';
import { OWN_FILE_MARK, type Addition, type SettingsEntry } from './additions.js';
import { unparsable } from './contract.js';
import type { SettingsText } from './editable.js';
import { merge, openSettings, prune, remainder } from './settings-text.js';

/** Text goes in and out, as with a `ConfigFile`. */
export interface AdditionFile {
  path: string;
  add(text: string | undefined): Promise<string | undefined>;
  remove(text: string): Promise<string | undefined>;
  /** What the user must add, where `add` does not. */
  stepByHand?(text: string | undefined): Promise<string | undefined>;
}

export function replaceOwnFile(path: string, before: string | undefined, after: string): string {
  if (before?.trim() && !before.includes(OWN_FILE_MARK))
    throw unparsable(path, 'Zaxy needs that name, and did not write the file.');
  return after;
}

export const removeOwnFile = (text: string): Promise<string | undefined> =>
  Promise.resolve(text.includes(OWN_FILE_MARK) ? undefined : text);

const isList = (value: SettingsEntry['value']): value is readonly string[] => Array.isArray(value);

function entryFile(entry: SettingsEntry): AdditionFile {
  const { path, syntax = 'jsonc', keys, value, includeKey } = entry;
  const isIncluded = (settings: SettingsText): boolean =>
    keys.some((_, at) => includeKey && settings.get([...keys.slice(0, at + 1), includeKey]));
  return {
    path,
    async stepByHand(text) {
      if (!isIncluded(await openSettings(path, syntax, text))) return undefined;
      const condition = entry.onlyIfPresent ? ', if that exists' : '';
      return `${path} takes ${keys[0] ?? ''} from another file. There, add ${JSON.stringify(value)} to ${keys.join('.')}${condition}.`;
    },
    async add(text) {
      const settings = await openSettings(path, syntax, text);
      if (isIncluded(settings)) return text;
      const present = listOf(settings.get(keys));
      if (entry.onlyIfPresent && present.length === 0) return text;
      if (!isList(value)) merge(settings, keys, value);
      else if (settings.get(keys) === undefined) settings.set(keys, [...value]);
      else
        value
          .filter((item) => !present.includes(item))
          .forEach((item, at) => settings.set([...keys, present.length + at], item));
      return settings.toString();
    },
    async remove(text) {
      const settings = await openSettings(path, syntax, text);
      const present = settings.get(keys);
      const places = isList(value)
        ? listOf(present).flatMap((item, at) =>
            value.includes(item as string) ? [[...keys, at]] : [],
          )
        : [keys];
      if (present === undefined || places.length === 0) return text;
      for (const place of places.toReversed()) prune(settings, place);
      return remainder(settings);
    },
  };
}

export function additionFile(addition: Addition): AdditionFile {
  if ('keys' in addition) return entryFile(addition);
  const { path, text } = addition;
  return {
    path,
    add: (before) => Promise.resolve(replaceOwnFile(path, before, text)),
    remove: removeOwnFile,
  };
}
