import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { flagsForLog } from '../log-file.js';
import { counted, progress, report } from '../output.js';
import { describeGraph } from './status.js';

export function addReproject(program: Command): void {
  memoryCommand(program, 'reproject [log]', 'bring the index and the backend up to the log')
    .option('--reset-projection', 'rebuild them from the first event')
    .action((path: string | undefined, flags: CommonFlags & { resetProjection?: boolean }) =>
      withSession(
        flagsForLog(path, flags),
        async (session) => {
          const result = await session.reproject({
            reset: flags.resetProjection,
            onProgress: progress('Projecting'),
          });
          report(
            flags,
            result,
            ({ events, graph }) =>
              `Projected ${counted(events, 'event')} of ${session.id}. ${describeGraph(graph)}.`,
          );
        },
        { onIndexProgress: progress('Indexing') },
      ),
    );
}
