import { isObject, type JsonObject } from '@zaxy/eventloom';
import { describeValue, textField } from '../payload-fields.js';
import { OUTCOMES, outcomeOf, type Outcome } from './outcome.js';
import { backgroundTaskOf, neverRan, unwrappedOutput } from './output.js';
import { readPrompt } from './prompt.js';
import { approvedPlan, menuAnswer, reportIn, toolKindOf } from './tools.js';

// A log cannot be rewritten, so what an earlier capture took at face value is corrected when read.

interface Reading {
  type: string;
  payload: JsonObject;
}

const SHELL_TOOL = /^(?:Bash|PowerShell|shell|shell_command|exec_command)$/;
/** Where an excerpt left something out. */
const CUT = '\n…\n';

/** Release 0.1 stored these two clients' records as they came. A new client needs no entry here. */
function isFromClient({ source }: JsonObject): boolean {
  return source === 'claude-code' || source === 'codex';
}

function turn(payload: JsonObject, fields: JsonObject): Reading | undefined {
  const { conversation = null } = payload;
  return fields.content
    ? { type: 'transcript.turn', payload: { conversation, ...fields } }
    : undefined;
}

/** Codex's reviewers answer in JSON. Its guardian's verdicts on single calls are of no later use. */
function reportText(text: string): string {
  try {
    const value: unknown = text.startsWith('{') ? JSON.parse(text) : undefined;
    if (!isObject(value)) return text;
    return value.outcome === 'allow' || value.outcome === 'deny' ? '' : describeValue(value);
  } catch {
    return text;
  }
}

function rereadTurn(payload: JsonObject): Reading | undefined {
  const { role, content, speaker, form, part } = payload;
  if (typeof content !== 'string') return undefined;
  if (speaker === 'subagent')
    return turn(payload, { role: 'assistant', form: 'report', content: reportText(content) });
  const isPrompt = role === 'user' && form === undefined && (part ?? 1) === 1;
  if (!isPrompt) return { type: 'transcript.turn', payload };
  const { kind, text } = readPrompt(content);
  const author: JsonObject = kind === 'typed' ? { role } : { role: 'assistant', form: kind };
  return turn(payload, { ...author, content: text });
}

function reportedOutcome(payload: JsonObject, output: string): Outcome {
  const { outcome, exit_code: exitCode } = payload;
  const stated = OUTCOMES.find((each) => each === outcome);
  const reported = stated ?? (typeof outcome !== 'string' && exitCode ? 'failed' : 'passed');
  if (!isFromClient(payload)) return reported;
  if (reported !== 'passed' && neverRan(output)) return 'denied';
  return reported === 'passed' && backgroundTaskOf(output) ? 'unknown' : reported;
}

function rereadCommand(payload: JsonObject): Reading {
  const printed = (field: string): string => textField(payload, field) ?? '';
  const [stdout, stderr] = [printed('stdout_excerpt'), printed('stderr_excerpt')];
  const shown = {
    stdout_excerpt: unwrappedOutput(stdout),
    stderr_excerpt: unwrappedOutput(stderr),
  };
  const reported = reportedOutcome(payload, stdout);
  const streams = [...Object.values(shown), printed('stdout'), printed('stderr')];
  // Whoever gave no output at all has not said that there was none.
  const outcome = ['stdout_excerpt', 'stdout', 'stderr'].some((field) => field in payload)
    ? outcomeOf({
        command: printed('command'),
        reported,
        exitCode: typeof payload.exit_code === 'number' ? payload.exit_code : undefined,
        output: streams.join('\n'),
      })
    : reported;
  return { type: 'command.completed', payload: { ...payload, ...shown, outcome } };
}

/** The call kept the plan's start, and the result its start and its end. */
function keptPlan(input: JsonObject, result: string): string {
  const [start = '', approved] = [textField(input, 'plan'), approvedPlan(result)];
  const cut = approved?.lastIndexOf(CUT) ?? -1;
  return approved && cut >= 0 ? start + approved.slice(cut) : (approved ?? start);
}

function rereadCall(payload: JsonObject): Reading | undefined {
  const { arguments_redacted: given, status, ...rest } = payload;
  const [name = '', result = ''] = ['tool_name', 'result_summary'].map((f) =>
    textField(payload, f),
  );
  const input = isObject(given) ? given : {};
  const command = SHELL_TOOL.test(name) && textField(input, 'command');
  if (command) {
    const { tool_name, result_summary, ...place } = rest;
    const outcome = status === 'error' ? 'failed' : 'unknown';
    return rereadCommand({ ...place, command, outcome, stdout_excerpt: result });
  }
  const kind = toolKindOf(name);
  if (kind === 'bookkeeping' || (status === 'error' && (kind || neverRan(result))))
    return undefined;
  if (kind === 'menu')
    return turn(payload, { role: 'user', form: 'answer', content: menuAnswer(input, result) });
  if (kind === 'plan')
    return turn(payload, { role: 'assistant', form: 'plan', content: keptPlan(input, result) });
  // Each call inside a script of Codex's code mode has an event of its own.
  if (name === 'exec' && result.startsWith('Script completed')) return undefined;
  if (name === 'exec' && result.startsWith('Script failed'))
    return { type: 'tool.call.completed', payload: { ...payload, status: 'error' } };
  const report = payload.form === 'report' ? result : reportIn(kind, result);
  if (report === '') return undefined;
  const fields = {
    result_summary: unwrappedOutput(report ?? result),
    form: report ? 'report' : null,
  };
  return { type: 'tool.call.completed', payload: { ...payload, ...fields } };
}

/** An event as it is to be understood. Undefined when it is a client's notice or bookkeeping. */
export function reread({ type, payload }: Reading): Reading | undefined {
  if (type === 'command.completed') return rereadCommand(payload);
  if (!isFromClient(payload)) return { type, payload };
  if (type === 'transcript.turn') return rereadTurn(payload);
  return type === 'tool.call.completed' ? rereadCall(payload) : { type, payload };
}
