import type { Diagnosis } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { report } from '../output.js';

function describe({ checks }: Diagnosis): string[] {
  return checks.flatMap(({ status, name, message, fix }) => [
    `${status.padEnd(8)} ${name}: ${message}`,
    ...(fix ? [`${' '.repeat(8)} fix: ${fix}`] : []),
  ]);
}

export function addDoctor(program: Command): void {
  memoryCommand(program, 'doctor', 'check the set-up, and say how to fix what is wrong').action(
    (flags: CommonFlags) =>
      withSession(flags, async (session) => {
        const diagnosis = await session.doctor();
        report(flags, diagnosis, describe);
        if (!diagnosis.ok) process.exitCode = 1;
      }),
  );
}
