import type { ErrorBody } from '@zaxy/eventloom';
import type { CopyResult, PostgresLog, PostgresServer, PostgresStore } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { counted, report } from '../output.js';

function describeCopy(result: CopyResult): string {
  const { to, copied_events: copied, target_ahead_by: ahead, head } = result;
  const end = `It verifies, and ends with event ${head.seq} (${head.hash.slice(0, 12)}).`;
  if (copied > 0) return `Copied ${counted(copied, 'event')} to ${to}. ${end}`;
  const state = ahead > 0 ? `${counted(ahead, 'event')} ahead` : 'up to date';
  return `Nothing to copy: ${to} is ${state}. ${end}`;
}

function describeLog({ sessions }: PostgresLog): string[] {
  return [
    counted(sessions.length, 'session'),
    ...sessions.map(({ session_id: id, events }) => `  ${id}: ${counted(events, 'event')}`),
  ];
}

function describeStore({ capabilities, counts, traversal }: PostgresStore): string[] {
  const listed = <T>(record: Record<string, T>, word: (value: T) => string): string =>
    Object.entries(record)
      .map(([name, value]) => `${name}: ${word(value)}`)
      .join(', ');
  return [
    listed(capabilities, (has) => (has ? 'yes' : 'no')),
    `traversal: ${traversal}`,
    listed(counts, (count) => count.toLocaleString('en-US')),
  ];
}

function describePart<T extends PostgresServer>(
  title: string,
  part: T | { error: ErrorBody } | null,
  describe: (part: T) => string[],
): string[] {
  if (!part) return [`${title}: not set`];
  if ('error' in part) return [`${title}: ${part.error.message}`, `  ${part.error.remediation}`];
  const server = `PostgreSQL ${part.server_version}, ${part.encrypted ? 'TLS' : 'not encrypted'}`;
  const risks = (part.risks ?? []).map(
    ({ status, message, fix }) => `${status}: ${message} ${fix}`,
  );
  const lines = [server, ...describe(part), ...risks];
  return [`${title}: ${part.location}`, ...lines.map((line) => `  ${line}`)];
}

export function addPostgres(program: Command): void {
  const directions = [
    ['push', 'copy a session from its log file to the PostgreSQL database at EVENTLOOM_URL'],
    ['pull', 'copy a session from the PostgreSQL database at EVENTLOOM_URL to its log file'],
  ] as const;
  for (const [direction, description] of directions) {
    memoryCommand(program, direction, description).action((flags: CommonFlags) =>
      withMemory(flags, async (memory) => report(flags, await memory[direction](), describeCopy)),
    );
  }

  const pg = program.command('pg').description('inspect the PostgreSQL databases');
  memoryCommand(pg, 'status', "show each database's server, features and counts").action(
    (flags: CommonFlags) =>
      withMemory(flags, async (memory) => {
        const status = await memory.postgresStatus();
        report(flags, status, ({ log, store }) => [
          ...describePart('Log (EVENTLOOM_URL)', log, describeLog),
          ...describePart('Store (PGGRAPH_DSN)', store, describeStore),
        ]);
        if ([status.log, status.store].some((part) => part && 'error' in part))
          process.exitCode = 1;
      }),
  );
}
