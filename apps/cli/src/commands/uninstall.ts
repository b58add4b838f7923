import type { Change } from '@zaxy/memory/setup';
import type { Command } from 'commander';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { confirmed } from '../confirm.js';
import { report, say, shortPath } from '../output.js';

interface UninstallFlags extends CommonFlags {
  purge?: boolean;
  allProjects?: boolean;
  dryRun?: boolean;
}

export function describeChanges(
  changes: readonly Change[],
  root: string,
  dryRun: boolean,
): string[] {
  if (changes.length === 0) return ['No file needed a change.'];
  return [
    dryRun ? 'Without --dry-run, these would change:' : 'Changed:',
    ...changes.map(
      ({ action, path, purpose }) => `  ${action} ${shortPath(root, path)} (${purpose})`,
    ),
  ];
}

export function addUninstall(program: Command): void {
  memoryCommand(program, 'uninstall', "disconnect a project's agents, and keep its memory")
    .argument('[path]', "the project's folder (default: the current project)")
    .option('--purge', 'delete the memory too')
    .option(
      '--all-projects',
      'remove the hooks from your user settings even if other projects use them',
    )
    .option('--dry-run', 'only show what would change')
    .action(async (path: string | undefined, flags: UninstallFlags) => {
      const { uninstall, workspaceAt } = await import('@zaxy/memory/setup');
      await withMemory(
        flags,
        async ({ settings }) => {
          const { root, tree, eventloomPath } = settings;
          const mayAsk = flags.purge && !flags.dryRun && process.stdin.isTTY && tree !== root;
          const question = `All worktrees share the memory in ${eventloomPath}. Delete it?`;
          if (mayAsk && !(await confirmed(question))) {
            process.exitCode = 1;
            say('Nothing was changed.');
            return;
          }
          report(flags, await uninstall(settings, flags), (result) => [
            ...describeChanges(result.changes, tree, result.dry_run),
            ...result.notes,
          ]);
        },
        { cwd: path && workspaceAt(path), exactRoot: path !== undefined },
      );
    });
}
