import { shortCitation } from '@zaxy/eventloom';
import type { Ref } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { oneLine, report, say } from '../output.js';

function describe({ name, target_seq: seq, target_hash: hash }: Ref): string {
  return oneLine(`${name} -> ${shortCitation({ seq, hash })}`);
}

export function addRef(memory: Command): void {
  memoryCommand(memory, 'ref', 'name a point in history, like a git tag, or list the names')
    .argument('[name]', 'the ref to create or move (default: list all refs)')
    .argument('[point]', 'a citation, event number, date or ref (default: the newest event)')
    .option('--actor <actor>', 'who to record as setting the ref', 'user')
    .action(
      (
        name: string | undefined,
        target: string | undefined,
        flags: CommonFlags & { actor: string },
      ) =>
        withSession(flags, async (session) => {
          if (name !== undefined) {
            report(flags, await session.setRef(name, { target, actor: flags.actor }), describe);
            return;
          }
          const refs = await session.refs();
          report(flags, { refs }, () => refs.map(describe));
          if (refs.length === 0 && !flags.json)
            say('No refs yet. `zaxy memory ref NAME` sets one.');
        }),
    );
}
