import { isProduction, type Diagnosis } from '@zaxy/memory';
import { productionDoctor } from '@zaxy/memory/internal';
import type { Command } from 'commander';
import { CLI_FOLDER } from '../cli-folder.js';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { report } from '../output.js';

function describe({ checks }: Diagnosis): string[] {
  return checks.flatMap(({ status, name, message, fix }) => [
    `${status.padEnd(8)} ${name}: ${message}`,
    ...(fix ? [`${' '.repeat(8)} fix: ${fix}`] : []),
  ]);
}

export function addDoctor(program: Command): void {
  memoryCommand(program, 'doctor', 'check the set-up, and say how to fix what is wrong')
    .option('--production', 'also check passwords, tokens and TLS, as ZAXY_ENV=production does')
    .action((flags: CommonFlags & { production?: boolean }) =>
      withMemory(flags, async (memory) => {
        const { clientChecks } = await import('@zaxy/memory/setup');
        const diagnosis =
          flags.production || isProduction(memory.settings)
            ? await productionDoctor(memory)
            : await (await memory.session()).doctor(clientChecks(CLI_FOLDER));
        report(flags, diagnosis, describe);
        if (!diagnosis.ok) process.exitCode = 1;
      }),
    );
}
