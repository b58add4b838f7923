import type { Diff, DiffOptions } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withSession, type CommonFlags } from '../command.js';
import { describeEntry, describeFact } from '../history-text.js';
import { counted, report } from '../output.js';

function describe({ from_seq: from, to_seq: to, added, truncated, facts }: Diff): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines, ''] : [];
  const more = `  and ${counted(to - from + 1 - added.length, 'more event')}; raise --limit`;
  return [
    ...section(`Events ${from} to ${to}:`, [
      ...added.map((entry) => `  ${describeEntry(entry)}`),
      ...(truncated ? [more] : []),
    ]),
    ...section(
      'Added:',
      facts.added.map((fact) => `+ ${describeFact(fact)}`),
    ),
    ...section(
      'Changed:',
      facts.changed.flatMap(({ before, after }) => [
        `- ${describeFact(before)}`,
        `+ ${describeFact(after)}`,
      ]),
    ),
    ...section(
      'Retired:',
      facts.retired.map((fact) => `- ${describeFact(fact)} (${fact.status})`),
    ),
    `${counted(to - from + 1, 'event')}; ${counted(facts.added.length, 'fact')} added, ${facts.changed.length} changed, ${facts.retired.length} retired.`,
  ];
}

export function addDiff(memory: Command): void {
  memoryCommand(memory, 'diff', 'show the events and fact changes between two points in history')
    .argument('[from]', 'the same as --from; from..to gives both')
    .argument('[to]', 'the same as --to')
    .option('--from <point>', 'start after this ref, date or citation')
    .option('--to <point>', 'end at this ref, date or citation (default: now)')
    .option('--from-seq <n>', 'the first event to include', wholeNumber)
    .option('--to-seq <n>', 'the last event to include', wholeNumber)
    .option('-n, --limit <n>', 'the most events to list (default: 1000)', wholeNumber)
    .action(
      (first: string | undefined, second: string | undefined, flags: CommonFlags & DiffOptions) =>
        withSession(flags, async (session) => {
          const [from, to = second] = first?.split('..').map((end) => end || undefined) ?? [];
          const range = { ...flags, from: flags.from ?? from, to: flags.to ?? to };
          report(flags, await session.diff(range), describe);
        }),
    );
}
