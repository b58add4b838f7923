import { isObject, type EventDraft, type Json, type JsonObject } from '@zaxy/eventloom';
import { textOf } from '../input/values.js';
import { cleanText } from '../text/clean.js';
import { excerptOf, headOf } from '../text/cut.js';
import { draftOf, nativeId, type Origin } from './origin.js';
import { outputExcerpt, WITHHELD } from './output.js';
import type { Place, Project } from './project.js';

const COMMAND_LENGTH = 2000;
const OUTPUT_LENGTH = 4000;
const RESULT_LENGTH = 3000;
const EDIT_LENGTH = 1500;
const ARGUMENT_LENGTH = 1500;
const MAX_ARGUMENT_VALUES = 48;
const MAX_ARGUMENT_DEPTH = 4;
const MAX_WAITING_CALLS = 256;

const ZAXY_TOOL =
  /(?:^|__|\.)zaxy[\w-]{0,40}(?:__|\.)|(?:^|__|\.)memory_(?:checkout|bootstrap|capabilities|verbatim|replay|invalidate|feedback|append|query|forget|add|search|get|list)$/i;
const ZAXY_COMMAND =
  /(?:^|[;&|(\n])[ \t]{0,8}(?:\w{1,64}=\S{0,256} |(?:npx|bunx|pnpm|yarn|npm|exec|dlx|env|time|node|-{1,2}\w{0,8}) ){0,8}["']?(?:[^\s;&|(]{0,256}[/\\])?(?:zaxy(?:\.cmd|\.js)?|@zaxy\/cli(?:@\S{1,32})?)["']?(?:\s|$)/;
const WRITES =
  /<<|(?<![\d&])>(?!&| ?\/dev\/null)|\b(?:tee|sed|perl|Set-Content|Add-Content)\b| -[ce] /;
const PATH_ARGUMENTS = ['file_path', 'notebook_path', 'path', 'filePath', 'file', 'filename'];
const SCRIPT_ARGUMENTS = ['command', 'cmd', 'code', 'input'];

export interface FileChange {
  path: string;
  operation: string;
  added?: string;
  removed?: string;
  /** In place of the text, from a caller that has none. */
  summary?: string;
  lineCount?: number;
}

interface Edit {
  path: string;
  operation: string;
  excerpt: string;
  lineCount?: number;
}

/** A call that waits for its result. Its text is already cleaned, masked and bounded. */
export type Call =
  | { kind: 'command'; command: string; withheld: boolean }
  | { kind: 'edits'; tool: string; edits: Edit[] }
  | { kind: 'tool'; tool: string; arguments: JsonObject; path?: string; withheld: boolean };

export interface CallResult {
  failed: boolean;
  output: string;
  stderr?: string;
  exitCode?: number;
  durationMs?: number;
  /** For an edit, when only the result tells whether the file was new. */
  operation?: string;
  /** For a tool, when "ok" and "error" do not say it. */
  status?: string;
}

export type WaitingCalls = [id: string, call: Call][];

/** Calls that were cancelled never get a result, so the oldest make room. */
export function addWaiting(waiting: WaitingCalls, id: string, call: Call | undefined): void {
  if (call && waiting.push([id, call]) > MAX_WAITING_CALLS) waiting.shift();
}

export function takeWaiting(waiting: WaitingCalls, id: string): Call | undefined {
  const at = waiting.findLastIndex(([waitingId]) => waitingId === id);
  return at < 0 ? undefined : waiting.splice(at, 1)[0]?.[1];
}

function boundedArguments(input: JsonObject, withheld: boolean): JsonObject {
  let room = MAX_ARGUMENT_VALUES;
  const fields = (object: JsonObject, depth: number): JsonObject =>
    Object.fromEntries(
      Object.entries(object).flatMap(([key, item]) =>
        room-- > 0 ? [[headOf(key, 100), bounded(item, depth + 1)]] : [],
      ),
    );
  const bounded = (value: Json, depth: number): Json => {
    if (withheld) return WITHHELD;
    if (typeof value === 'string') return headOf(cleanText(value), ARGUMENT_LENGTH);
    if (typeof value === 'number') return Number.isFinite(value) ? value : null;
    if (typeof value !== 'object' || value === null) return value;
    if (depth >= MAX_ARGUMENT_DEPTH) return '…';
    if (isObject(value)) return fields(value, depth);
    return value.flatMap((item) => (room-- > 0 ? [bounded(item, depth + 1)] : []));
  };
  return fields(input, 0);
}

function editSummary({ path, excerpt }: Edit, operation: string): string {
  const action = `${operation.charAt(0).toUpperCase()}${operation.slice(1)} ${path}`;
  return excerpt ? `${action}:\n${excerpt}` : action;
}

/** Turns tool calls into events in two steps, because a result comes later than its call. */
export class ToolCalls {
  constructor(
    private readonly project: Project,
    private readonly place: Place,
  ) {}

  private readonly isIgnored = (path: string): boolean => this.project.ignores(path, this.place);

  /** The first ignored file, or folder, that a command names. */
  private ignoredIn(command: string): string | undefined {
    const quoted = Array.from(command.matchAll(/(["'])([^"'\n]{1,256})\1/g), (match) => match[2]);
    const words = new Set([...command.split(/[\s"'`;&|<>()=,:]+/), ...quoted]);
    return [...words].find((word) => word && this.isIgnored(word.replace(/\*$/, '')));
  }

  /** Undefined for a command that runs Zaxy. */
  command(text: string): Call | undefined {
    if (text.includes('zaxy') && ZAXY_COMMAND.test(text)) return undefined;
    const clean = cleanText(text).trim();
    const ignored = this.ignoredIn(text);
    // A command that writes to an ignored file carries the contents in its own text.
    const hidden = ignored !== undefined && WRITES.test(text);
    const program = /^[\w./-]*/.exec(clean)?.[0] ?? '';
    const shown = hidden ? `${program} … ${clean.includes(ignored) ? ignored : ''}` : clean;
    const command = excerptOf(shown, COMMAND_LENGTH);
    return command ? { kind: 'command', command, withheld: ignored !== undefined } : undefined;
  }

  /** A command whose exit status will not be known is recorded as a tool call. */
  withoutOutcome(tool: string, call: Call | undefined): Call | undefined {
    if (call?.kind !== 'command') return call;
    return { kind: 'tool', tool, arguments: { command: call.command }, withheld: call.withheld };
  }

  edits(tool: string, changes: readonly FileChange[]): Call {
    const edits = changes.map((change): Edit => {
      const { path, operation, added = '', removed = '', summary, lineCount } = change;
      const text = summary ?? (added || (removed && `(removed) ${removed}`));
      return {
        path: this.project.relative(path, this.place),
        operation,
        excerpt: this.isIgnored(path) ? '' : headOf(cleanText(text).trimEnd(), EDIT_LENGTH),
        lineCount: added ? added.replace(/\n$/, '').split('\n').length : lineCount,
      };
    });
    // A hook and a transcript may list a patch's files in different orders, and ids must agree.
    edits.sort((a, b) => (a.path < b.path ? -1 : 1));
    return { kind: 'edits', tool, edits };
  }

  /** Undefined for Zaxy's own tools. */
  tool(name: string, input: JsonObject): Call | undefined {
    const tool = name.slice(0, 200);
    if (ZAXY_TOOL.test(tool)) return undefined;
    const named = [...PATH_ARGUMENTS, 'glob', 'paths'].flatMap((key) => input[key] ?? []);
    const scripts = SCRIPT_ARGUMENTS.flatMap((key) => textOf(input[key]) ?? []);
    if (scripts.some((script) => script.includes('mcp__zaxy'))) return undefined;
    const withheld =
      named.some((path) => typeof path === 'string' && this.isIgnored(path)) ||
      scripts.some((script) => this.ignoredIn(script) !== undefined);
    const given = PATH_ARGUMENTS.map((key) => input[key]).find((path) => typeof path === 'string');
    const path = given ? this.project.relative(given, this.place) : undefined;
    return { kind: 'tool', tool, arguments: boundedArguments(input, withheld), path, withheld };
  }

  /** What may be kept of the call's output. */
  output(call: Call, text: string): string {
    if (text && call.kind !== 'edits' && call.withheld) return WITHHELD;
    const size = call.kind === 'command' ? OUTPUT_LENGTH : RESULT_LENGTH;
    return outputExcerpt(text, size, this.isIgnored);
  }

  drafts(origin: Origin, id: string, call: Call | undefined, result: CallResult): EventDraft[] {
    if (!call) return [];
    const record_id = nativeId(origin, id);
    const draft = (type: string, fields: Record<string, unknown>): EventDraft =>
      draftOf(type, 'assistant', origin, { record_id, ...fields });

    if (call.kind === 'command') {
      const exitCode = result.exitCode ?? Number(result.failed);
      return [
        draft('command.completed', {
          command: call.command,
          exit_code: exitCode,
          outcome: exitCode === 0 ? 'passed' : 'failed',
          duration_ms: result.durationMs,
          stdout_excerpt: this.output(call, result.output),
          stderr_excerpt: this.output(call, result.stderr ?? ''),
        }),
      ];
    }
    if (call.kind === 'tool') {
      return [
        draft('tool.call.completed', {
          tool_name: call.tool,
          status: result.status ?? (result.failed ? 'error' : 'ok'),
          call_id: id.slice(0, 200),
          argument_keys: Object.keys(call.arguments),
          arguments_redacted: call.arguments,
          result_summary: this.output(call, result.output),
          path: call.path,
        }),
      ];
    }
    if (result.failed) {
      const paths = call.edits.map(({ path }) => path);
      const attempt = this.tool(call.tool, { path: paths[0] ?? '', paths });
      return this.drafts(origin, id, attempt, result);
    }
    return call.edits.map((edit, at) => {
      const operation = result.operation ?? edit.operation;
      return draft('file.edit.applied', {
        path: edit.path,
        operation,
        summary: editSummary(edit, operation),
        line_count: edit.lineCount,
        record_id: call.edits.length > 1 ? `${record_id}#${at + 1}` : record_id,
      });
    });
  }
}
