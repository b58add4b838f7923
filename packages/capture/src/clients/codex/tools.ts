import { isObject, type Json, type JsonObject } from '@zaxy/eventloom';
import { neverRan } from '@zaxy/projection/internal';
import type { Call, CallResult, ToolCalls } from '../../events/tool-call.js';
import { contentText, numberOf, objectOf, textOf, tryParseObject } from '../../input/values.js';
import { patchChanges } from '../common/patch.js';

const SHELL_TOOL = /^(?:Bash|shell|shell_command|exec_command|local_shell|container\.exec)$/;
const OUTPUT_HEADER =
  /^(?:Command: [^]{0,8192}?\n)?(?:(?:Chunk ID|Exit code|Wall time|Duration|Process|Original token count|Total output lines)\b.{0,80}\n){1,8}(?:Final o|O)utput:\n?/;
const ABORTED = /^aborted/i;
const TOOL_ERROR =
  /^(?:apply_patch verification failed|\w+ failed:|failed (?:to|in) |err(?:or)?:)/i;

export interface CodexResult extends CallResult {
  /** The id under which a command that is still running can be polled. */
  process?: string;
}

/** Arguments come as an object, as JSON in a string, or as free text. */
export function argumentsOf(value: Json | undefined): JsonObject {
  return typeof value === 'string' ? (tryParseObject(value) ?? { input: value }) : objectOf(value);
}

function commandLine(command: Json | undefined): string {
  if (!Array.isArray(command)) return textOf(command) ?? '';
  const words = command.filter((word) => typeof word === 'string');
  const runsScript = /sh(?:ell)?(?:\.exe)?$/i.test(words[0] ?? '');
  if (runsScript && /^-(?:l?c|Command)$/.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
  return words.map((word) => (/\s/.test(word) ? `'${word}'` : word)).join(' ');
}

export function codexCall(calls: ToolCalls, name: string, input: JsonObject): Call | undefined {
  const text = commandLine(input.cmd ?? input.command ?? input.input);
  const isShell = SHELL_TOOL.test(name);
  if (name === 'apply_patch' || (isShell && text.startsWith('apply_patch'))) {
    return calls.edits('apply_patch', patchChanges(text));
  }
  return isShell ? calls.command(text) : calls.tool(name, input);
}

function milliseconds(seconds: number | undefined): number | undefined {
  const rounded = numberOf((seconds ?? NaN) * 1000);
  return rounded === undefined ? undefined : Math.round(rounded);
}

export function durationOf(duration: Json | undefined): number | undefined {
  const { secs, nanos } = objectOf(duration);
  return milliseconds(Number(numberOf(secs)) + (numberOf(nanos) ?? 0) / 1e9);
}

function structuredResult(fields: JsonObject): CodexResult | undefined {
  const metadata = objectOf(fields.metadata);
  const exitCode = numberOf(metadata.exit_code ?? fields.exit_code);
  if (exitCode === undefined) return undefined;
  return {
    failed: exitCode !== 0,
    exitCode,
    output: contentText(fields.aggregated_output ?? fields.output ?? fields.stdout),
    stderr: fields.aggregated_output ? undefined : textOf(fields.stderr),
    durationMs: milliseconds(numberOf(metadata.duration_seconds)) ?? durationOf(fields.duration),
  };
}

/** Reads a tool's output, which has the exit status in one of several wrappers. */
export function codexResult(value: Json | undefined): CodexResult {
  const fields = objectOf(value);
  const text = contentText(fields.content ?? fields.output ?? fields.stdout ?? value);
  const wrapped = isObject(value) || !text.startsWith('{"output"') ? fields : tryParseObject(text);
  const structured = structuredResult(wrapped ?? {});
  if (structured) return structured;
  if (neverRan(text)) return { failed: true, outcome: 'denied', output: text };
  if (ABORTED.test(text)) return { failed: true, outcome: 'unknown', output: text };

  const header = OUTPUT_HEADER.exec(text)?.[0] ?? '';
  const number = (pattern: RegExp): number | undefined =>
    numberOf(Number(pattern.exec(header)?.[1]));
  const exitCode = number(/^(?:Exit code:|Process exited with code) (-?\d{1,10})$/m);
  return {
    failed:
      exitCode === undefined ? fields.isError === true || TOOL_ERROR.test(text) : exitCode !== 0,
    exitCode,
    output: text.slice(header.length),
    durationMs: milliseconds(number(/^Wall time: ([\d.]+)/m)),
    process: /^Process running with session ID (\d+)/m.exec(header)?.[1],
  };
}
