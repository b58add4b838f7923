import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { flagsForLog } from '../log-file.js';
import { counted, progress, report } from '../output.js';
import { describeGraph } from './status.js';

export function addReproject(program: Command): void {
  memoryCommand(program, 'reproject', 'update the search index and the graph from the log')
    .argument('[log]', "a session's .jsonl file (default: this project's log)")
    .option('--reset-projection', 'rebuild the index and the graph from scratch')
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
