import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { openMemory, wholeNumber } from '../command.js';
import { commaList, publish } from '../harness.js';
import { progress, warn } from '../output.js';

interface BenchmarkFlags {
  workload: string;
  outputDir: string;
  embeddingProvider?: string;
  rerankerProvider?: string;
  withoutSignals?: string[];
  json?: boolean;
}

export function addBenchmark(program: Command): void {
  program
    .command('benchmark')
    .description('measure recall on a data set, compared with plain BM25 search')
    .addOption(
      new Option('--workload <name>', 'the data and questions to use')
        .choices(['coding', 'histories', 'longmemeval', 'locomo', 'transcripts'])
        .default('coding'),
    )
    .option(
      '--dataset <path>',
      "the data set's file, gzipped or not, or a folder of transcripts or projects",
    )
    .option('--queries-file <file>', 'your own questions about the transcripts')
    .option('--questions <n>', 'ask only the first n questions', wholeNumber)
    .option('--pooled', 'put all histories in one session')
    .option('--seed <n>', 'the random seed for the generated coding project', wholeNumber)
    .option('--without-signals <names>', 'rank without these signals (comma-separated)', commaList)
    .option('--embedding-provider <name>', 'overrides EMBEDDING_PROVIDER')
    .option('--reranker-provider <name>', 'overrides RERANKER_PROVIDER')
    .option('--vector-cache <folder>', 'keep embeddings in this folder for the next run')
    .option('--work-dir <folder>', 'keep the loaded histories in this folder for the next run')
    .option('--output-dir <folder>', 'where the reports go', join('reports', 'benchmarks'))
    .option('--json', 'print JSON')
    .action((flags: BenchmarkFlags) =>
      publish(join(flags.outputDir, 'live-benchmark.json'), flags, ({ runBenchmark }) =>
        runBenchmark({
          ...flags,
          setting: openMemory(
            {},
            {
              settings: {
                EMBEDDING_PROVIDER: flags.embeddingProvider,
                RERANKER_PROVIDER: flags.rerankerProvider,
              },
            },
          ).settings.get,
          onProgress: progress('Asking'),
          onNotice: warn,
        }),
      ),
    );
}
