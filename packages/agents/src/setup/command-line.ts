import { isObject, type JsonObject } from '@zaxy/eventloom';
import { serverWords } from './installation.js';

/** The program that a hook's line starts first, in any form that `init` writes. */
const PROGRAM = /^(?:test -x )?('(?:[^']|'\\'')*'|\S+)/;

/** `words` are a shell's line, or a program and its arguments. */
export function programOf([line = '', ...args]: string[]): string {
  const quoted = args.length > 0 ? line : (PROGRAM.exec(line)?.[1] ?? '');
  return quoted.replace(/^'|'$/g, '').replaceAll(`'\\''`, "'");
}

/** The different commands among a client's hooks. */
export function commandsIn(entry: JsonObject | undefined): string[][] {
  const all = Object.values(entry ?? {})
    .filter(isObject)
    .map(serverWords);
  return [...new Map(all.map((words) => [JSON.stringify(words), words])).values()];
}
