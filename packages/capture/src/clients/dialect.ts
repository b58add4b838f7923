import type { EventDraft, JsonObject } from '@zaxy/eventloom';
import type { Origin } from '../events/origin.js';
import type { ToolCalls } from '../events/tool-call.js';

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

/** What differs between the clients' hooks. */
export interface HookDialect {
  source: string;
  toolDrafts(use: ToolUse): HookDrafts;
  /** See `Origin`. */
  scriptedBy?(env: Readonly<Record<string, string | undefined>>): string | undefined;
  /** The size of injected text in the client's own measure, in which it allows 10,000. */
  sizeOf(text: string): number;
}
