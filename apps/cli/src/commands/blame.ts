import type { Blame, FactVersion } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { describeFact, describeStatus, shortTime } from '../history-text.js';
import { oneLine, report } from '../output.js';

const assertedBy = ({ actor, origin }: FactVersion): string =>
  origin ? `${origin.author} (${actor}, replica ${origin.replica}), received` : actor;

function describe({ versions, truncated }: Blame): string[] {
  return [
    ...(truncated ? ['Older versions are left out.'] : []),
    ...versions.flatMap((version) => [
      describeFact(version),
      `    asserted by ${oneLine(assertedBy(version))} on ${shortTime(version.recorded_at)}`,
      `    ${describeStatus(version)}`,
    ]),
  ];
}

export function addBlame(memory: Command): void {
  memoryCommand(memory, 'blame', 'show every version of a fact, and what replaced it')
    .argument('<name...>', "the fact's name or citation")
    .option('--entity-type <type>', 'only the fact of this type')
    .action((words: string[], flags: CommonFlags & { entityType?: string }) =>
      withSession(flags, async (session) =>
        report(flags, await session.blame(words.join(' '), flags), describe),
      ),
    );
}
