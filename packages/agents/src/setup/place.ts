import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { findRepository, findWorkspace, hasMainTree, holdsEverything } from '@zaxy/workspace';
import { mainTreeNotePath, MEMORY_FOLDER, ownWorkspace, realPath } from '@zaxy/workspace';
import type { Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import type { Installation } from './installation.js';
import type { Plan } from './plan.js';

/** Lets the linked worktrees of a `--separate-git-dir` repository find the main one. */
export async function planMainTreeNote(plan: Plan, { root }: Settings): Promise<void> {
  const repository = findRepository(root);
  if (!repository || !hasMainTree(repository)) return;
  const { mainRoot, commonDir } = repository;
  if (dirname(commonDir) === mainRoot) return;
  await plan.edit(mainTreeNotePath(commonDir), 'leads worktrees here', () => `${mainRoot}\n`);
}

/** What the user may not expect of the folder that `init` is about to connect. */
export function placeNotes(settings: Settings): string[] {
  const { root } = settings;
  const { projectRoot } = hostOf(settings);
  const notes: string[] = [];
  const former = findWorkspace(root);
  if (realPath(former) !== realPath(root) && existsSync(join(former, MEMORY_FOLDER)))
    notes.push(
      `This folder used the memory of ${former}, and now has its own. To undo that, run here: zaxy uninstall --purge`,
    );
  if (holdsEverything(root))
    notes.push(`This memory is for ${root} alone. Run \`zaxy init\` in each project below it.`);
  else if (!findRepository(root))
    notes.push(
      'Folders below this one share its memory. If one is a separate project, run `zaxy init` in it.',
    );
  if (projectRoot !== root)
    notes.push(
      `All worktrees share this memory. Commit the MCP entry, or run \`zaxy init\` in each one.`,
    );
  return notes;
}

/** For a project's files, which may be committed, that come to name this installation by its full path. */
export function machinePathNote(
  plan: Plan,
  { root }: Settings,
  { script }: Installation,
): string | undefined {
  const names = plan
    .changes()
    .filter(({ path, purpose }) => purpose.includes('MCP server') && plan.rootOf(path))
    .filter(({ path }) => plan.textOf(path)?.includes(JSON.stringify(script)))
    .map(({ path }) => relative(root, path));
  if (names.length === 0 || !findRepository(root)) return undefined;
  return `Zaxy's entry in ${names.join(', ')} has paths of this machine. Before you commit it, install Zaxy globally or in the project, and run \`zaxy init\` again.`;
}

/** In a folder that shares another's memory, a plain `zaxy init` would start a second one. */
export function runInit(settings: Settings): string {
  const isHere = realPath(ownWorkspace(settings.cwd)) === realPath(settings.root);
  return isHere ? 'Run `zaxy init`.' : `Run \`zaxy init\` in ${settings.tree}.`;
}
