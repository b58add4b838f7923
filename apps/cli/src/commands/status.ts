import type { GraphStatus, WorkspaceStatus } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withMemory, withSession, type CommonFlags } from '../command.js';
import { counted, report } from '../output.js';

export function describeGraph({
  backend,
  error,
  facts = 0,
  relations = 0,
  lag = 0,
}: GraphStatus): string {
  if (error) return `${backend}, unavailable: ${error.message} ${error.remediation}`;
  const state = lag === 0 ? 'up to date' : `${counted(lag, 'event')} behind`;
  return `${backend}: ${counted(facts, 'fact')}, ${counted(relations, 'relation')}, ${state}`;
}

function describeStatus({
  workspace,
  session_id: own,
  sessions,
  graph,
}: WorkspaceStatus): string[] {
  const lines = sessions.map(({ session_id: id, event_count: events, integrity_ok: ok }) => {
    return `${id === own ? '*' : ' '} ${id}: ${counted(events, 'event')}${ok ? '' : ', BROKEN (run `zaxy verify`)'}`;
  });
  return [
    `Workspace: ${workspace}`,
    `Backend: ${describeGraph(graph)}`,
    sessions.length > 0 ? 'Sessions:' : 'No sessions yet. Run `zaxy init` or `zaxy import`.',
    ...lines,
  ];
}

export function addStatus(memory: Command): void {
  memoryCommand(memory, 'status', 'sessions and the state of the backend').action(
    (flags: CommonFlags) =>
      withMemory(flags, async (opened) => report(flags, await opened.status(), describeStatus)),
  );

  memoryCommand(memory, 'capabilities', 'what an agent is told about this memory')
    .option('--current-task <text>', 'what the conversation is about')
    .action((flags: CommonFlags & { currentTask?: string }) =>
      withSession(flags, async (session) =>
        report(flags, await session.capabilities(flags.currentTask), ({ prompt }) => prompt),
      ),
    );
}
