import { invalidRequest, type EventDraft, type JsonObject } from '@zaxy/eventloom';
import type { HookDrafts } from '../clients/dialect.js';
import { nativeId } from '../events/origin.js';
import { Project } from '../events/project.js';
import { ToolCalls } from '../events/tool-call.js';
import { promptDrafts, turnDrafts } from '../events/turn.js';
import { textOf, tryParseObject } from '../input/values.js';
import { HOOK_CLIENTS, hooksOf, type HookClient } from '../registry/clients.js';
import { MEMORY_TAG } from '../text/clean.js';
import { headOf } from '../text/cut.js';
import type { HookContext } from './contract.js';
import { hookOrigin, lifecycleDraft, type LifecycleTrigger } from './origin.js';

/** A dialect allows 10,000; the rest is for the tags and for the client's own wrapping. */
const MAX_INJECTED_SIZE = 9500;
const MAX_QUERY_LENGTH = 8000;
const TAKES_CONTEXT = /^(?:SessionStart|SubagentStart|UserPromptSubmit|PostToolUse(?:Failure)?)$/;
const TAG_OPENING = new RegExp(`<(?=/?${MEMORY_TAG})`, 'gi');

export interface Hook {
  client: HookClient;
  /** Claude Code's name for it, such as `SessionStart`. The payload has the client's own. */
  event: string;
  conversation?: string;
  cwd?: string;
  transcriptPath?: string;
  /** @internal Set in a subagent, which has a context of its own. */
  agent?: string;
  payload: JsonObject;
}

/** What to look up and hand to `hookReply`. */
export type Recall = { kind: 'start'; reason: string } | { kind: 'prompt'; query: string };

export interface HookCapture extends HookDrafts {
  recall?: Recall;
}

/** Reads a hook's standard input far enough to find its workspace, and the client that sent it. */
export function parseHook(expected: HookClient, input: string): Hook {
  const payload = tryParseObject(input.trim());
  const name = textOf(payload?.hook_event_name);
  if (!payload || !name) {
    throw invalidRequest(
      "The hook's input is not a JSON object with a hook_event_name.",
      'This command is for the client to run. To record an event yourself, use `zaxy hook-event`.',
    );
  }
  const conversation = textOf(payload.session_id);
  const client =
    HOOK_CLIENTS.find((id) => hooksOf(id).dialect.claims?.(payload, expected)) ?? expected;
  const event = hooksOf(client).dialect.eventOf?.(name, payload) ?? name;
  const cwd = textOf(payload.cwd);
  const transcriptPath = textOf(payload.agent_transcript_path) ?? textOf(payload.transcript_path);
  const agent = textOf(payload.agent_id);
  return { client, event, conversation, cwd, transcriptPath, ...(agent && { agent }), payload };
}

export function captureHook(hook: Hook, context: HookContext): HookCapture {
  const { payload } = hook;
  const dialect = hooksOf(hook.client).dialect;
  const origin = hookOrigin(dialect.source, hook.conversation, context);
  origin.scripted_by = dialect.scriptedBy?.(context.env ?? {});
  const lifecycle = (trigger: LifecycleTrigger, reason?: unknown): EventDraft =>
    lifecycleDraft(trigger, origin, context, { reason: textOf(reason)?.slice(0, 200) });
  const turn = { id: nativeId(origin, context.invocationId), provisional: true } as const;

  switch (hook.event) {
    case 'SessionStart': {
      const reason = textOf(payload.source) ?? 'startup';
      const trigger = reason === 'resume' || reason === 'compact' ? 'resume' : 'session-start';
      return { drafts: [lifecycle(trigger, reason)], recall: { kind: 'start', reason } };
    }
    case 'SubagentStart':
      return { drafts: [], recall: { kind: 'start', reason: 'subagent' } };
    case 'SubagentStop':
      return { drafts: dialect.reportDrafts?.(payload, origin, turn.id) ?? [] };
    case 'UserPromptSubmit': {
      // A subagent's prompt comes from the agent that gave it the task.
      const sent = payload.agent_id ? '' : (textOf(payload.prompt) ?? '');
      const speaker = textOf(payload.speaker)?.slice(0, 200);
      const drafts = promptDrafts(origin, dialect.promptIn?.(sent) ?? sent, { ...turn, speaker });
      const { content, form } =
        drafts.find(({ type }) => type === 'transcript.turn')?.payload ?? {};
      if (typeof content !== 'string' || form === 'report') return { drafts };
      const query = headOf(content, MAX_QUERY_LENGTH);
      return { drafts, recall: { kind: 'prompt', query } };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const calls = new ToolCalls(new Project(context), { cwd: hook.cwd });
      const id = textOf(payload.tool_use_id) ?? context.invocationId;
      const name = textOf(payload.tool_name) ?? 'unknown';
      return dialect.toolDrafts({ id, name, payload, calls, origin });
    }
    case 'Stop': {
      const text = textOf(payload.last_assistant_message)?.trim() ?? '';
      return {
        drafts: [...turnDrafts(origin, { ...turn, role: 'assistant', text }), lifecycle('stop')],
      };
    }
    case 'PreCompact':
      return { drafts: [lifecycle('precompact', payload.trigger)] };
    case 'SessionEnd':
      return { drafts: [lifecycle('session-end', payload.reason)] };
    default:
      return { drafts: [] };
  }
}

/**
 * What the hook prints to put `text` before the model: nothing when the text is empty or the event
 * takes none. Whole lines are dropped from the end to stay under the client's cap.
 */
export function hookReply(hook: Hook, text: string): string {
  if (!TAKES_CONTEXT.test(hook.event)) return '';
  const { dialect } = hooksOf(hook.client);
  let room = MAX_INJECTED_SIZE;
  const kept = text
    .replace(TAG_OPENING, '&lt;')
    .split('\n')
    .filter((line) => (room -= (dialect.sizeOf?.(line) ?? line.length) + 1) >= 0)
    .join('\n')
    .trim();
  if (!kept) return '';
  const additionalContext = `<${MEMORY_TAG}>\n${kept}\n</${MEMORY_TAG}>`;
  const hookEventName = hook.payload.hook_event_name ?? hook.event;
  return (
    dialect.reply?.(additionalContext) ??
    JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })
  );
}
