import { formatTime, isObject, tryParseTime, type Json, type JsonObject } from '@zaxy/eventloom';

/** Clients publish no schema, so a field of an unexpected type reads as absent. */
export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** A name or an id, which a file may give as a number. */
export function labelOf(value: unknown): string | undefined {
  return typeof value === 'number' ? String(value) : textOf(textOf(value)?.trim());
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function objectsOf(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function timeOf(value: unknown): string | undefined {
  const time = tryParseTime(value);
  return time === undefined ? undefined : formatTime(time);
}

/** The object that the text spells in JSON, if it does. */
export function tryParseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The text of a message given as a string or as parts. Images and reasoning have no `text`. */
export function contentText(content: unknown): string {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts.flatMap((part) => textOf(part) ?? textOf(objectOf(part).text) ?? []).join('\n\n');
}
