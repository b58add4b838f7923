import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '@zaxy/eventloom';
import type { Syntax } from './contract.js';
import type { Key, SettingsText } from './editable.js';

/** Loads the parser on demand, since only `init` and `doctor` need one. */
export async function openSettings(path: string, syntax: Syntax, text = ''): Promise<SettingsText> {
  if (syntax === 'yaml') return new (await import('./yaml-text.js')).YamlText(path, text);
  return new (await import('./json-text.js')).JsonText(path, text, syntax);
}

/** Sets field by field, so that fields which the user added stay. */
export function merge(settings: SettingsText, keys: readonly Key[], fields: JsonObject): void {
  if (!isObject(settings.get(keys))) {
    settings.set(keys, fields);
    return;
  }
  for (const [name, value] of Object.entries(fields)) {
    const at = [...keys, name];
    if (isObject(value)) merge(settings, at, value);
    else if (!isDeepStrictEqual(settings.get(at), value)) settings.set(at, value);
  }
}

/** Deletes a value, and each container that this leaves empty. */
export function prune(settings: SettingsText, keys: readonly Key[]): void {
  settings.delete(keys);
  const parent = keys.slice(0, -1);
  if (parent.length > 0 && settings.isEmpty(parent)) prune(settings, parent);
}

/** The text after a removal, or undefined when that left nothing. */
export function remainder(settings: SettingsText): string | undefined {
  const text = settings.toString();
  return /^\s*(?:\{\s*\}\s*)?$/.test(text) ? undefined : text;
}
