import type { RejoinedEvent, Repaired } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withGlobal, withSession, type CommonFlags } from '../command.js';
import { agreesTo } from '../confirm.js';
import { shortened, shortTime } from '../history-text.js';
import { counted, oneLine, report, warn } from '../output.js';

interface RepairFlags extends CommonFlags {
  yes?: boolean;
  dryRun?: boolean;
}

const MAX_LISTED = 20;

function describeEvent(event: RejoinedEvent): string {
  const { citation, former_citation: former, timestamp, type, summary, from } = event;
  const notes = [...(former ? [`was ${shortened(former)}`] : []), ...(from ? ['from a copy'] : [])];
  return `  ${oneLine(`${shortened(citation)} (${notes.join(', ')}) ${shortTime(timestamp)} ${type} ${summary}`)}`;
}

function describe(result: Repaired): string[] {
  const { session_id: id, status, total_events: total, recovered, renumbered, events } = result;
  if (status === 'nothing_to_repair') return [`${id} is not forked. Nothing to repair.`];
  const [rejoin, remove] =
    status === 'preview' ? ['This would rejoin', 'It would delete'] : ['Rejoined', 'Deleted'];
  return [
    `${rejoin} ${id} into one chain of ${counted(total, 'event')}: ${recovered} taken from a copy, ${renumbered} with a new citation.`,
    ...events.slice(0, MAX_LISTED).map(describeEvent),
    ...(events.length > MAX_LISTED ? ['  and more'] : []),
    ...result.copies.map((path) => `${remove} ${oneLine(path)}, after taking in its events.`),
    ...(renumbered > 0 ? ['The old citations still resolve.'] : []),
  ];
}

const ASKING = { describe, question: 'Repair?', declined: 'Nothing was changed.' };

export function addRepair(program: Command): void {
  withGlobal(
    memoryCommand(
      program,
      'repair',
      'rejoin a log that a git merge or a file-sync tool has forked',
    ),
  )
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--dry-run', 'only show what would change')
    .action((flags: RepairFlags) =>
      withSession(flags, async (session) => {
        const preview =
          flags.yes && !flags.dryRun ? undefined : await session.repair({ preview: true });
        const asks = preview?.status === 'preview' && !flags.dryRun;
        if (asks && !(await agreesTo(flags, preview, ASKING))) return;
        const result = preview && !asks ? preview : await session.repair();
        report(flags, result, (done) => describe(asks ? { ...done, events: [] } : done));
        warn(...result.warnings);
      }),
    );
}
