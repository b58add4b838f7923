import type { Overview } from '../../src/index.js';

/** A command with the flags that make it act on the memory in view. */
export function reaching(overview: Overview, command: string): string {
  if (!command.startsWith('zaxy ')) return command;
  const { session, default_session_id: own, command_flags: flags } = overview;
  // Looking at another session is no reason to move the project's agents to it.
  const isSetUp = /^zaxy (?:init|capture)\b/.test(command) && session.session_id !== own;
  return command + (isSetUp ? flags.replace(/ --session-id \S+/, '') : flags);
}
