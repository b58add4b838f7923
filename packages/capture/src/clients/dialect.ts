import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Origin } from '../events/origin.js';
import type { ToolCalls } from '../events/tool-call.js';
import type { Host } from '../host.js';

export interface ToolUse {
  id: string;
  name: string;
  payload: JsonObject;
  calls: ToolCalls;
  origin: Origin;
}

export interface HookDrafts {
  drafts: EventDraft[];
  /** Poorer copies of events that the transcript will hold. Append them if it cannot be read. */
  fallbackDrafts?: EventDraft[];
}

/** What differs between the clients' hooks. Claude Code's events and fields are the common ones. */
export interface HookDialect {
  source: string;
  /** The common name of a payload's event, if that is not the name that it has. */
  eventOf?(name: string, payload: JsonObject): string | undefined;
  /** Whether a payload is this client's, though it came to a hook that was set up for another. */
  claims?(payload: JsonObject, setUpFor: string): boolean;
  /** Takes off what the client put around a prompt. */
  promptIn?(sent: string): string;
  toolDrafts(use: ToolUse): HookDrafts;
  /** The events for a subagent's answer. `id` serves where the client has no id for it. */
  reportDrafts?(payload: JsonObject, origin: Origin, id: string): EventDraft[];
  /** Whether only the transcript has the ids of calls and the text of replies. */
  leansOnTranscript?: boolean;
  /** How long after a turn's end its last lines may reach the transcript. */
  writesAfterMs?: number;
  /** Whether only the transcript tells a prompt that was typed from one that the client wrote. */
  leavesPromptsToTranscript?: boolean;
  /** Whether the briefing must wait for the first prompt. */
  briefsAtPrompt?: boolean;
  /** For payloads that do not name the transcript. Where it is missing, a later payload names it. */
  transcriptOf?(conversation: string, host: Host): string | undefined;
  /** What to print to give the model a text. Default: Claude Code's `hookSpecificOutput`. */
  reply?(context: string): string;
  /** See `Origin`. */
  scriptedBy?(env: Readonly<Record<string, string | undefined>>): string | undefined;
  /** The size of injected text in the client's own measure, in which it allows 10,000. Default: its length. */
  sizeOf?(text: string): number;
}
