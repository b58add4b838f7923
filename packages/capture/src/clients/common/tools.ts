import type { Json, JsonObject } from '@zaxy/eventloom';
import type { Call, ToolCalls } from '../../events/tool-call.js';
import { objectOf, objectsOf, textOf } from '../../input/values.js';
import { patchChanges } from './patch.js';

// Most clients have the same few tools, under names that differ little.

const SHELL = /^(?:bash|shell|powershell|exec|run_shell_command|run_terminal_cmd)$/i;
const EDIT = /^(?:edit|multiedit|replace|str_?replace|search_replace|write|write_file|create)$/i;
const PATCH = /^(?:(?:apply_?)?patch|edit)$/i;
const BOOKKEEPING =
  /^(?:todo_?(?:write|read)|(?:write|update)_todos?|(?:activate_)?skill|update_topic|report_intent)$/i;
/** These fetch what a command in the background has printed, which may be an ignored file. */
const BACKGROUND =
  /^(?:(?:read|write|stop|list)_(?:bash|powershell)|read_background_output|process)$/;

const PATH_FIELDS = ['file_path', 'filePath', 'path'];
const ADDED_FIELDS = 'content contents file_text new_string newString new_str newText'.split(' ');
const REMOVED_FIELDS = ['old_string', 'oldString', 'old_str', 'oldText'];

function firstOf(input: JsonObject, fields: readonly string[]): string | undefined {
  return fields.map((field) => textOf(input[field])).find(Boolean);
}

/** A patch comes as bare text. */
export function argumentsIn(input: Json | undefined): JsonObject {
  return typeof input === 'string' ? { input } : objectOf(input);
}

export function commonCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  const command = textOf(input.command);
  if (SHELL.test(name) && command) return calls.command(command);
  const patch = PATCH.test(name) ? firstOf(input, ['patchText', 'patch', 'input']) : undefined;
  const changes = patchChanges(patch ?? '');
  if (changes.length > 0) return calls.edits(name, changes);
  const path = firstOf(input, PATH_FIELDS);
  if (EDIT.test(name) && path) {
    const steps = [input, ...objectsOf(input.edits)];
    const joined = (fields: readonly string[]): string =>
      steps.flatMap((step) => firstOf(step, fields) ?? []).join('\n…\n');
    const operation = name === 'create' ? 'created' : 'modified';
    return calls.edits(name, [
      { path, operation, added: joined(ADDED_FIELDS), removed: joined(REMOVED_FIELDS) },
    ]);
  }
  if (BOOKKEEPING.test(name) || BACKGROUND.test(name)) return undefined;
  return calls.tool(name === 'task' ? 'Task' : name, input);
}

/** Splits a command's output at the line, near its end, in which the client says how it ended. */
export function splitEnding(text: string, ending: RegExp): { output: string; exitCode?: number } {
  const from = Math.max(0, text.length - 400);
  const found = ending.exec(text.slice(from));
  if (!found) return { output: text };
  const output = text.slice(0, from + found.index);
  return found[1] === undefined ? { output } : { output, exitCode: Number(found[1]) };
}
