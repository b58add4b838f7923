import { maskSecrets, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import { approvedPlan, menuAnswer, outcomeOf, reportIn } from '@zaxy/projection/internal';
import { toolKindOf, type Outcome } from '@zaxy/projection/internal';
import { textOf } from '../input/values.js';
import { cleanText } from '../text/clean.js';
import { excerptOf, headOf } from '../text/cut.js';
import { boundedArguments, MENU_BOUNDS } from './arguments.js';
import { draftOf, nativeId, type Origin } from './origin.js';
import { outputExcerpt, plainOutput, WITHHELD } from './output.js';
import type { Place, Project } from './project.js';
import { turnDrafts } from './turn.js';

const COMMAND_LENGTH = 2000;
const OUTPUT_LENGTH = 4000;
const RESULT_LENGTH = 3000;
const EDIT_LENGTH = 1500;
/** Commit messages, pull requests, documents and reports give the reasons, so they stay whole. */
const PROSE_LENGTH = 30_000;
const MAX_WAITING_CALLS = 256;

const ZAXY_TOOL =
  /(?:^|__|\.)zaxy[\w-]{0,40}(?:__|\.)|zaxy[_-]{1,2}memory_|(?:^|__|\.)memory_(?:checkout|bootstrap|capabilities|verbatim|replay|invalidate|feedback|append|query|forget|add|search|get|list)$/i;
const ZAXY_COMMAND =
  /(?:^|[;&|(\n])[ \t]{0,8}(?:\w{1,64}=\S{0,256} |(?:npx|bunx|pnpm|yarn|npm|exec|dlx|env|time|node|-{1,2}\w{0,8}) ){0,8}["']?(?:[^\s;&|(]{0,256}[/\\])?(?:zaxy(?:\.cmd|\.js)?|@zaxy\/cli(?:@\S{1,32})?)["']?(?:\s|$)/;
const WRITES =
  /<<|(?<![\d&])>(?!&| ?\/dev\/null)|\b(?:tee|sed|perl|Set-Content|Add-Content)\b| -[ce] /;
const PROSE_FILE = /\.(?:md|mdx|markdown|rst|adoc)$/i;
const PROSE_COMMAND =
  /\b(?:git|jj|hg)\b.{0,200}? (?:commit|tag|describe)\b|\b(?:gh|glab) (?:pr|mr|issue|release) |\.mdx?["']? *<</;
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
  | { kind: 'command'; command: string; withheld: boolean; byUser?: boolean }
  | { kind: 'menu'; input: JsonObject }
  | { kind: 'plan'; text: string }
  | { kind: 'edits'; tool: string; edits: Edit[] }
  | { kind: 'tool'; tool: string; arguments: JsonObject; path?: string; withheld: boolean };

export interface CallResult {
  failed: boolean;
  output: string;
  stderr?: string;
  exitCode?: number;
  durationMs?: number;
  /** What the client says, beyond an exit status. `untold` is a command that ended without one. */
  outcome?: Exclude<Outcome, 'passed' | 'failed'> | 'untold';
  /** The calls whose records said less about the same command. */
  replaces?: string[];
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

function exitCodeOf({ exitCode, failed, outcome }: CallResult): number | undefined {
  return exitCode ?? (outcome === undefined ? Number(failed) : undefined);
}

/** Judged on the whole output, of which only an excerpt is kept. */
function judged(command: string, result: CallResult): Outcome {
  const exitCode = exitCodeOf(result);
  const stated = result.outcome === 'untold' ? undefined : result.outcome;
  const output = plainOutput(`${result.output}\n${result.stderr ?? ''}`);
  const reported = stated ?? (exitCode ? 'failed' : 'passed');
  const outcome = outcomeOf({ command, reported, exitCode, output });
  return outcome === 'passed' && result.outcome === 'untold' ? 'unknown' : outcome;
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
    const command = excerptOf(shown, PROSE_COMMAND.test(shown) ? PROSE_LENGTH : COMMAND_LENGTH);
    return command ? { kind: 'command', command, withheld: ignored !== undefined } : undefined;
  }

  /** One that the user ran themselves, as with `!`. */
  userCommand(text: string): Call | undefined {
    const call = this.command(text);
    return call?.kind === 'command' ? { ...call, byUser: true } : undefined;
  }

  edits(tool: string, changes: readonly FileChange[]): Call {
    const edits = changes.map((change): Edit => {
      const { path, operation, added = '', removed = '', summary, lineCount } = change;
      const text = summary ?? (added || (removed && `(removed) ${removed}`));
      const size = PROSE_FILE.test(path) ? PROSE_LENGTH : EDIT_LENGTH;
      return {
        path: this.project.relative(path, this.place),
        operation,
        excerpt: this.isIgnored(path) ? '' : headOf(cleanText(text).trimEnd(), size),
        lineCount: added ? added.replace(/\n$/, '').split('\n').length : lineCount,
      };
    });
    // A hook and a transcript may list a patch's files in different orders, and ids must agree.
    edits.sort((a, b) => (a.path < b.path ? -1 : 1));
    return { kind: 'edits', tool, edits };
  }

  /** Undefined for Zaxy's own tools, and for a client's bookkeeping. */
  tool(name: string, input: JsonObject): Call | undefined {
    const tool = name.slice(0, 200);
    const kind = toolKindOf(tool);
    if (ZAXY_TOOL.test(tool) || kind === 'bookkeeping') return undefined;
    if (kind === 'menu') return { kind, input: boundedArguments(input, false, MENU_BOUNDS) };
    if (kind === 'plan') return { kind, text: maskSecrets(cleanText(textOf(input.plan) ?? '')) };
    const named = [...PATH_ARGUMENTS, 'glob', 'paths', 'include'].flatMap(
      (key) => input[key] ?? [],
    );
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
  output(
    call: Call,
    text: string,
    size = call.kind === 'command' ? OUTPUT_LENGTH : RESULT_LENGTH,
  ): string {
    if (text && 'withheld' in call && call.withheld) return WITHHELD;
    return outputExcerpt(text, size, this.isIgnored);
  }

  drafts(origin: Origin, id: string, call: Call | undefined, result: CallResult): EventDraft[] {
    // Only of a command is it worth knowing that it was not allowed.
    if (!call || (result.outcome === 'denied' && call.kind !== 'command')) return [];
    const record_id = nativeId(origin, id);
    const draft = (
      type: string,
      fields: Record<string, unknown>,
      actor = 'assistant',
    ): EventDraft => draftOf(type, actor, origin, { record_id, ...fields });

    if (call.kind === 'command') {
      const fields = {
        command: call.command,
        exit_code: exitCodeOf(result),
        outcome: judged(call.command, result),
        duration_ms: result.durationMs,
        stdout_excerpt: this.output(call, result.output),
        stderr_excerpt: this.output(call, result.stderr ?? ''),
        replaces_records: result.replaces?.map((other) => nativeId(origin, other)),
      };
      return [draft('command.completed', fields, call.byUser ? 'user' : undefined)];
    }
    if (call.kind === 'menu' || call.kind === 'plan') {
      const said =
        call.kind === 'menu'
          ? ({ role: 'user', form: 'answer', text: menuAnswer(call.input, result.output) } as const)
          : ({
              role: 'assistant',
              form: 'plan',
              text: approvedPlan(result.output) ?? call.text,
            } as const);
      const turn = { ...said, id: `${record_id}#${said.form}`, replaces: record_id };
      return result.failed ? [] : turnDrafts(origin, turn);
    }
    if (call.kind === 'tool') {
      const report = result.failed ? undefined : reportIn(toolKindOf(call.tool), result.output);
      if (report === '') return [];
      return [
        draft('tool.call.completed', {
          tool_name: call.tool,
          status: result.status ?? (result.failed ? 'error' : 'ok'),
          call_id: id.slice(0, 200),
          argument_keys: Object.keys(call.arguments),
          arguments_redacted: call.arguments,
          result_summary: report
            ? this.output(call, report, PROSE_LENGTH)
            : this.output(call, result.output),
          form: report && 'report',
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
