import type { GraphStatus, Usage, WorkspaceStatus } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withMemory, withSession, type CommonFlags } from '../command.js';
import { counted, report } from '../output.js';
import { describeWatcher } from './capture.js';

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

function describeUsage(usage: Usage): string[] {
  return [
    ...(['capture', 'bootstrap', 'checkout', 'feedback'] as const).map(
      (name) => `Last ${name}: ${usage[`last_${name}`] ?? 'never'}`,
    ),
    ...usage.warnings.map(({ message, fix }) => `Warning: ${message} ${fix}`),
  ];
}

function describeStatus(
  { usage, workspace, session_id: own, sessions, graph }: WorkspaceStatus,
  isPersonal: boolean,
): string[] {
  const lines = sessions.map(
    ({ session_id: id, event_count: events, integrity_ok: ok, forked }) => {
      const flag = isPersonal ? ' --global' : '';
      const repair = id === own ? `zaxy repair${flag}` : `zaxy repair --session-id ${id}`;
      const trouble = forked
        ? `, FORKED (run \`${repair}\`)`
        : `, BROKEN (run \`zaxy verify${flag}\`)`;
      return `${id === own ? '*' : ' '} ${id}: ${counted(events, 'event')}${ok ? '' : trouble}`;
    },
  );
  if (isPersonal)
    return [
      `Personal memory: ${workspace}`,
      ...(lines.length > 0 ? lines : ['It is empty. Start a prompt with "Remember everywhere:".']),
    ];
  return [
    `Workspace: ${workspace}`,
    `Backend: ${describeGraph(graph)}`,
    sessions.length > 0 ? 'Sessions:' : 'No sessions yet. Run `zaxy init` or `zaxy import`.',
    ...lines,
    ...describeUsage(usage),
  ];
}

export function addStatus(memory: Command): void {
  memoryCommand(memory, 'status', 'show the sessions, the backend and when memory was last used')
    .option('--graph', 'has no effect: the backend is always shown')
    .action((flags: CommonFlags) =>
      withMemory(flags, async (opened) =>
        report(flags, await opened.status(), (status) =>
          describeStatus(status, opened.settings.isPersonal),
        ),
      ),
    );

  memoryCommand(memory, 'capabilities', 'show what an agent is told about this memory')
    .option('--current-task <text>', 'what the conversation is about')
    .option('--workspace-root <folder>', "the project's folder (default: the current one)")
    .action((flags: CommonFlags & { currentTask?: string; workspaceRoot?: string }) =>
      withSession(
        flags,
        async (session) =>
          report(flags, await session.capabilities(flags.currentTask), ({ prompt }) => prompt),
        { cwd: flags.workspaceRoot },
      ),
    );
}

export function addHookStatus(program: Command): void {
  memoryCommand(
    program,
    'hook-status',
    'show which agents are connected, and when they last used memory',
  )
    .option('--workspace-root <folder>', "the project's folder (default: the current one)")
    .action((flags: CommonFlags & { workspaceRoot?: string }) =>
      withSession(
        flags,
        async (session, { settings }) => {
          const { clientStatus } = await import('@zaxy/memory/setup');
          const status = { ...(await session.usage()), clients: await clientStatus(settings) };
          report(flags, status, ({ clients, watcher }) => [
            ...clients.map(
              ({ client, mcp, hooks }) =>
                `${client}: hooks ${hooks ?? 'none'}; MCP ${mcp ?? 'none'}`,
            ),
            ...(clients.length === 0 ? ['No agent is connected. Run `zaxy init`.'] : []),
            describeWatcher(watcher),
            ...describeUsage(status),
          ]);
        },
        { cwd: flags.workspaceRoot },
      ),
    );
}
