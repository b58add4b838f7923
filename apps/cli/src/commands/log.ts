import { shortCitation } from '@zaxy/eventloom';
import type { LogEntry } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withSession, type CommonFlags } from '../command.js';
import { oneLine, report, say } from '../output.js';

function describeEntry(entry: LogEntry): string {
  const time = entry.timestamp.slice(0, 19).replace('T', ' ');
  const broken = entry.integrity_ok ? '' : 'SEAL BROKEN ';
  return oneLine(
    `${shortCitation(entry)} ${time} ${broken}${entry.type} (${entry.actor}) ${entry.summary}`,
  );
}

export function addLog(memory: Command): void {
  memoryCommand(memory, 'log', 'the newest events')
    .option('-n, --limit <n>', 'how many (default: 20)', wholeNumber)
    .action((flags: CommonFlags & { limit?: number }) =>
      withSession(flags, async (session) => {
        const result = await session.log(flags);
        report(flags, result, ({ entries }) => entries.map(describeEntry));
        if (result.entries.length === 0 && !flags.json)
          say(`The session ${session.id} has no events.`);
      }),
    );
}
