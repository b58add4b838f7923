import type { Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { report } from '../output.js';

export function addInit(program: Command): void {
  memoryCommand(program, 'init [path]', "create a project's memory")
    .option('--domain <name>', "the start of the session's name (default: the folder's)")
    .action((path: string | undefined, flags: CommonFlags & { domain?: string }) =>
      withSession(
        flags,
        async (session, { settings }) => {
          const created = await session.initialise();
          const result = {
            session_id: session.id,
            eventloom_path: settings.eventloomPath,
            created,
          };
          report(
            flags,
            result,
            () => `Session ${session.id} is ready in ${settings.eventloomPath}.`,
          );
        },
        { cwd: path, exactRoot: path !== undefined, settings: { ZAXY_DOMAIN: flags.domain } },
      ),
    );
}
