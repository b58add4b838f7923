import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Overview } from '../src/index.js';
import { Command } from './parts.js';

export const InView = createContext<Overview | undefined>(undefined);

/** A command with the flags that make it act on the memory in view. */
function reaching(overview: Overview, command: string): string {
  if (!command.startsWith('zaxy ')) return command;
  const { session, default_session_id: own, command_flags: flags } = overview;
  // Looking at another session is no reason to move the project's agents to it.
  const isSetUp = /^zaxy (?:init|capture)\b/.test(command) && session.session_id !== own;
  return command + (isSetUp ? flags.replace(/ --session-id \S+/, '') : flags);
}

export function ZaxyCommand({ text }: { text: string }): VNode {
  const overview = useContext(InView);
  return <Command text={overview ? reaching(overview, text) : text} />;
}
