import type { Embedded } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { counted, progress, report, warn } from '../output.js';

function describeEmbedded(result: Embedded): string[] {
  const { model, embedded, passages, skipped = 0, shortened = 0, refused = [] } = result;
  const share = skipped > 0 ? `${embedded.toLocaleString('en-US')} of ` : '';
  const unlisted = skipped + shortened - refused.length;
  return [
    `${share}${counted(passages, 'passage')} of ${result.session_id} embedded with ${model}.`,
    ...refused.map(({ citation, outcome }) => `  ${outcome.padEnd(9)}  ${citation}`),
    ...(unlisted > 0 ? [`  and ${unlisted.toLocaleString('en-US')} more`] : []),
    ...(result.batch_limit
      ? [
          `The endpoint refused larger batches, so it is sent ${counted(result.batch_limit, 'text')} at a time.`,
        ]
      : []),
    ...result.other_models.map((other) => `The vectors of ${other} are kept, and not used.`),
  ];
}

export function addEmbed(program: Command): void {
  memoryCommand(
    program,
    'embed',
    'compute missing embeddings for search by meaning; safe to stop and run again',
  )
    .option('--prune', 'also delete the embeddings made by other models')
    .option('--retry', 'send the texts that the endpoint refused before again')
    .action((flags: CommonFlags & { prune?: boolean; retry?: boolean }) =>
      withSession(
        flags,
        async (session) => {
          const result = await session.embed({
            prune: flags.prune,
            retry: flags.retry,
            onProgress: progress('Embedding'),
          });
          warn(...result.warnings);
          report(flags, result, describeEmbedded);
        },
        { onIndexProgress: progress('Indexing'), onDownload: progress('Downloading') },
      ),
    );
}
