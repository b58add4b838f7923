import type { JsonObject } from '@zaxy/eventloom';
import type { ConfigFile, Launch } from './contract.js';

/** Where and how a client lists its hooks. */
export interface HookSettings {
  path: string;
  scope: ConfigFile['scope'];
  /** The events to listen to, each with its timeout in seconds. */
  timeouts: Readonly<Record<string, number>>;
  /** The fields of a handler that say what to run. */
  invocation(launch: Launch): JsonObject;
}

export const COMMON_TIMEOUTS = {
  SessionStart: 20,
  UserPromptSubmit: 10,
  PostToolUse: 10,
  SubagentStart: 10,
  PreCompact: 10,
  Stop: 10,
  // The most that every client allows.
  SessionEnd: 3,
};
