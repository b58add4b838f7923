import { invalidRequest, type EventDraft } from '@zaxy/eventloom';
import { roleOf } from '../chat/format.js';
import { nativeId, type Origin } from '../events/origin.js';
import { Project } from '../events/project.js';
import { ToolCalls } from '../events/tool-call.js';
import { turnDrafts } from '../events/turn.js';
import { tryParseObject } from '../input/values.js';
import { cleanText } from '../text/clean.js';
import { headOf } from '../text/cut.js';
import type { HookContext } from './contract.js';
import { hookOrigin, LIFECYCLE_EVENTS, lifecycleDraft, type LifecycleTrigger } from './origin.js';

const MAX_NOTE_LENGTH = 8000;

export const HOOK_TRIGGERS: readonly string[] = [
  ...Object.keys(LIFECYCLE_EVENTS),
  ...['command', 'file-edit', 'tool-call', 'transcript-turn'],
];

type TextFlag =
  | ('source' | 'conversation' | 'summary' | 'reason' | 'transcriptPath')
  | ('command' | 'stdout' | 'stderr' | 'path' | 'operation' | 'role' | 'content')
  | ('toolName' | 'toolStatus' | 'callId' | 'argumentsJson' | 'resultSummary');
type NumberFlag = 'turnCount' | 'exitCode' | 'durationMs' | 'lineCount' | 'turnIndex';

/** The flags of `zaxy hook-event`, in camel case. */
export type HookEventFlags = Partial<
  Record<TextFlag, string> & Record<NumberFlag, string | number>
>;

function refuse(flag: TextFlag | NumberFlag, needs: string): never {
  const name = `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  throw invalidRequest(
    `This trigger needs ${name} with ${needs}.`,
    'See `zaxy hook-event --help`.',
  );
}

function integer(flags: HookEventFlags, flag: NumberFlag): number | undefined {
  const value = flags[flag];
  if (value === undefined) return undefined;
  return /^-?\d{1,15}$/.test(String(value).trim()) ? Number(value) : refuse(flag, 'a whole number');
}

function required(flags: HookEventFlags, flag: TextFlag): string {
  return flags[flag] || refuse(flag, 'a value');
}

function note(text: string | undefined): string | undefined {
  return text && headOf(cleanText(text), MAX_NOTE_LENGTH);
}

function isLifecycle(trigger: string): trigger is LifecycleTrigger {
  return Object.hasOwn(LIFECYCLE_EVENTS, trigger);
}

function turnEvent(origin: Origin, flags: HookEventFlags, context: HookContext): EventDraft[] {
  const role = roleOf(flags.role) ?? refuse('role', 'user, assistant, system or tool');
  const index = integer(flags, 'turnIndex');
  // An index alone would repeat in the next conversation.
  const isPlaced = flags.conversation !== undefined && index !== undefined;
  const id = nativeId(origin, isPlaced ? `${role}-${index}` : context.invocationId);
  return turnDrafts(origin, { id, role, text: required(flags, 'content'), index });
}

/** The events for `zaxy hook-event <trigger>`. Throws `invalid_request` for a bad flag. */
export function captureHookEvent(
  trigger: string,
  flags: HookEventFlags,
  context: HookContext,
): EventDraft[] {
  const origin = hookOrigin(flags.source?.slice(0, 64) ?? 'generic', flags.conversation, context);
  if (isLifecycle(trigger)) {
    const fields = {
      summary: note(flags.summary),
      reason: note(flags.reason),
      turn_count: integer(flags, 'turnCount'),
      transcript_path: flags.transcriptPath,
    };
    return [lifecycleDraft(trigger, origin, context, fields)];
  }
  const calls = new ToolCalls(new Project(context), { cwd: context.workspaceRoot });
  const id = flags.callId ?? context.invocationId;
  switch (trigger) {
    case 'command': {
      const exitCode = integer(flags, 'exitCode') ?? refuse('exitCode', 'a whole number');
      return calls.drafts(origin, id, calls.command(required(flags, 'command')), {
        failed: exitCode !== 0,
        exitCode,
        durationMs: integer(flags, 'durationMs'),
        output: flags.stdout ?? '',
        stderr: flags.stderr,
      });
    }
    case 'file-edit': {
      const call = calls.edits(trigger, [
        {
          path: required(flags, 'path'),
          operation: flags.operation ?? 'modified',
          summary: flags.summary,
          lineCount: integer(flags, 'lineCount'),
        },
      ]);
      return calls.drafts(origin, id, call, { failed: false, output: '' });
    }
    case 'tool-call': {
      const input =
        tryParseObject(flags.argumentsJson ?? '{}') ?? refuse('argumentsJson', 'a JSON object');
      const result = { failed: false, status: flags.toolStatus, output: flags.resultSummary ?? '' };
      return calls.drafts(origin, id, calls.tool(required(flags, 'toolName'), input), result);
    }
    case 'transcript-turn':
      return turnEvent(origin, flags, context);
    default:
      throw invalidRequest(
        `${JSON.stringify(trigger.slice(0, 80))} is not a trigger.`,
        `Use one of: ${HOOK_TRIGGERS.join(', ')}.`,
      );
  }
}
