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
    .description('measure recall on a data set, beside plain BM25')
    .addOption(
      new Option('--workload <name>', 'what to load and ask')
        .choices(['coding', 'histories', 'longmemeval', 'locomo', 'transcripts'])
        .default('coding'),
    )
    .option(
      '--dataset <path>',
      "the data set's file, gzipped or not, or a folder of transcripts or projects",
    )
    .option('--queries-file <file>', 'your own questions about the transcripts')
    .option('--questions <n>', 'ask only the first n', wholeNumber)
    .option('--pooled', 'put all histories in one session')
    .option('--seed <n>', 'generate another coding project', wholeNumber)
    .option('--without-signals <names>', 'leave ranking signals out', commaList)
    .option('--embedding-provider <name>', 'as EMBEDDING_PROVIDER')
    .option('--reranker-provider <name>', 'as RERANKER_PROVIDER')
    .option('--vector-cache <folder>', 'keep vectors there for the next run')
    .option('--work-dir <folder>', 'keep the loaded histories there for the next run')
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
