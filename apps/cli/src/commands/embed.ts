import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { counted, progress, report, warn } from '../output.js';

export function addEmbed(program: Command): void {
  memoryCommand(
    program,
    'embed',
    'compute missing embeddings for search by meaning; safe to stop and run again',
  )
    .option('--prune', 'also delete the embeddings made by other models')
    .action((flags: CommonFlags & { prune?: boolean }) =>
      withSession(
        flags,
        async (session) => {
          const result = await session.embed({
            prune: flags.prune,
            onProgress: progress('Embedding'),
          });
          warn(...result.warnings);
          report(flags, result, ({ model, passages, other_models: others }) => [
            `${counted(passages, 'passage')} of ${session.id} embedded with ${model}.`,
            ...others.map((other) => `The vectors of ${other} are kept, and not used.`),
          ]);
        },
        { onIndexProgress: progress('Indexing'), onDownload: progress('Downloading') },
      ),
    );
}
