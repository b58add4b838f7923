import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { HOOK_CLIENTS, hookConfig, type ConfigFile, type HookClient } from '@zaxy/capture';
import { additionFile, hooksOf, type AdditionFile } from '@zaxy/capture/internal';
import {
  findRepository,
  isTracked,
  projectIdPath,
  readProjectId,
  readState,
  readTextFile,
} from '@zaxy/workspace';
import { realPath, registrationPath, type Registration, type Settings } from '@zaxy/workspace';
import { launcherOf, ownRegistrationPath, registrationOf } from '../base/client-home.js';
import { hostOf } from '../base/host.js';
import { disallowTools } from './allowance.js';
import { commandsIn, programOf } from './command-line.js';
import type { Installation } from './installation.js';
import { withoutStarter } from './node.js';
import type { Plan } from './plan.js';

// A new worktree has no untracked file, so hooks must be in the user's settings to fire there.
// Those run in every project. They go through a launcher, which hands a registered project to
// that project's own Zaxy, and ends at once in any other.

export type HookScope = 'user' | 'local';

/** Each registration's file, with the project that it was written for. */
function registrations(launcher: string): { path: string; root: string | undefined }[] {
  const folder = dirname(registrationPath(dirname(launcher), ''));
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .map((path) => ({ path, root: readState<Registration>(path)?.root }));
}

/** Those for this folder under an id that it has lost, or that its worktrees never found. */
export function lostRegistrations(settings: Settings, client: HookClient): string[] {
  const own = ownRegistrationPath(settings, client);
  return registrations(launcherOf(settings, client))
    .filter(({ path, root }) => path !== own && root === settings.root)
    .map(({ path }) => path);
}

/** A project's file of hooks. In the home folder that may be the user's own, and then it has none. */
export function projectHooksFile(
  settings: Settings,
  client: HookClient,
  scope: 'local' | 'project',
): ConfigFile | undefined {
  const host = hostOf(settings);
  const file = hookConfig(client, host, scope);
  const isUsers = realPath(file.path) === realPath(hookConfig(client, host, 'user').path);
  return isUsers ? undefined : file;
}

async function holdsHooks(file: ConfigFile): Promise<boolean> {
  return existsSync(file.path) && (await file.find(readTextFile(file.path))) !== undefined;
}

export function companionsOf(settings: Settings, client: HookClient): AdditionFile[] {
  return (hooksOf(client).companions?.(hostOf(settings)) ?? []).map(additionFile);
}

/** Whether any project is connected through the user's hooks. */
export function hasRegistrations(settings: Settings, client: HookClient): boolean {
  return registrations(launcherOf(settings, client)).length > 0;
}

/** Whether this is a copy of a connected folder that is still there, and so has that one's id. */
export function isCopy(settings: Settings): boolean {
  const own = projectIdPath(settings.root);
  return HOOK_CLIENTS.some((client) => {
    const { root } = registrationOf(settings, client) ?? {};
    if (!root || readProjectId(root) !== readProjectId(settings.root)) return false;
    return realPath(projectIdPath(root)) !== realPath(own);
  });
}

/** Returns the projects for which the user's hooks stay. */
export async function unregister(
  plan: Plan,
  settings: Settings,
  client: HookClient,
  everyProject: boolean,
): Promise<string[]> {
  const launcher = launcherOf(settings, client);
  const own = ownRegistrationPath(settings, client);
  if (!everyProject && (!own || !existsSync(own) || isCopy(settings))) return [];
  const staying: string[] = [];
  for (const { path, root } of registrations(launcher)) {
    if (everyProject || path === own) await plan.edit(path, 'connects a project', () => undefined);
    else staying.push(root ?? path);
  }
  if (staying.length > 0) return staying;
  await plan.removeFrom(hookConfig(client, hostOf(settings), 'user'), 'hooks');
  for (const file of companionsOf(settings, client)) await plan.removeFrom(file, 'loads the hooks');
  await disallowTools(plan, settings, client, 'user');
  await plan.edit(launcher, 'starts the hooks', () => undefined);
  return [];
}

export interface HookSetUp {
  settings: Settings;
  installation: Installation;
  projectId: string;
  scope: HookScope | undefined;
  /** Stands in for the project's local settings file. */
  output: string | undefined;
}

/** The user's hooks serve every project, and Codex stops trusting one that changes. So they keep their Node. */
async function workingNode(
  file: ConfigFile,
  text: string | undefined,
  launcher: string,
): Promise<string | undefined> {
  const [words = []] = commandsIn(text === undefined ? undefined : await file.find(text));
  const node = programOf(withoutStarter(words));
  const isOurs = words.some((word) => word.includes(basename(launcher)));
  return isOurs && isAbsolute(node) && existsSync(node) ? node : undefined;
}

export interface PlannedHooks {
  path: string;
  scope: ConfigFile['scope'];
  remark?: string;
}

/** Plans a client's hooks, in one scope only: in two, each would fire twice. */
export async function addHooks(
  plan: Plan,
  client: HookClient,
  { settings, installation, projectId, scope, output }: HookSetUp,
): Promise<PlannedHooks> {
  const user = hookConfig(client, hostOf(settings), 'user');
  const shared = projectHooksFile(settings, client, 'project');
  const local = projectHooksFile(settings, client, 'local');
  if (
    !output &&
    shared &&
    (await holdsHooks(shared)) &&
    (shared.path !== local?.path || isTracked(shared.path))
  ) {
    await unregister(plan, settings, client, false);
    const remark = `${shared.path} has Zaxy's hooks already, and was left as it is.`;
    return { path: shared.path, scope: 'project', remark };
  }
  const needsLauncher =
    registrationOf(settings, client) ??
    findRepository(settings.root) ??
    installation.relativeFolder;
  // Codex warns of a project's own settings until the user trusts the project.
  const suitsLocal = !!local && (local.scope === 'local' || (await holdsHooks(local)));
  const isLocal = scope ? scope === 'local' : !needsLauncher && suitsLocal;
  const direct = output ?? (isLocal ? local?.path : undefined);
  if (direct !== undefined) {
    await unregister(plan, settings, client, false);
    await plan.edit(direct, 'hooks', (text) =>
      (local ?? user).add(text, installation.hookLaunch(undefined)),
    );
    return { path: direct, scope: 'local' };
  }

  const launcher = launcherOf(settings, client);
  if (local) await plan.removeFrom(local, 'hooks');
  await plan.edit(launcher, 'starts the hooks', () =>
    readFileSync(join(installation.folder, 'dist', 'launcher.cjs'), 'utf8'),
  );
  for (const lost of lostRegistrations(settings, client))
    await plan.edit(lost, 'connected this project before', () => undefined);
  await plan.edit(registrationPath(dirname(launcher), projectId), 'connects this project', () =>
    JSON.stringify(installation.registration()),
  );
  await plan.edit(user.path, 'hooks, for connected projects only', async (text) =>
    user.add(text, installation.hookLaunch(launcher, await workingNode(user, text, launcher))),
  );
  const steps: (string | undefined)[] = [];
  for (const file of companionsOf(settings, client)) {
    await plan.edit(file.path, 'loads the hooks', (text) => file.add(text));
    steps.push(await file.stepByHand?.(plan.textOf(file.path)));
  }
  return { path: user.path, scope: 'user', remark: steps.filter(Boolean).join(' ') || undefined };
}
