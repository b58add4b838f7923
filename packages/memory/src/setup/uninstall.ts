import { existsSync, realpathSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { codexMcpCommands, HOOK_CLIENTS, hookConfig, MCP_CLIENTS } from '@zaxy/capture';
import { assertSessionId } from '@zaxy/eventloom';
import { readTextFile } from '../settings/env-file.js';
import { indexPathOf } from '../logs.js';
import { shelterOf } from '../settings/git.js';
import { settingsNotePath } from '../settings/lost.js';
import type { Settings } from '../settings/settings.js';
import { LOCAL_SETTINGS, MEMORY_FOLDER } from '../settings/workspace.js';
import { pathsOf } from '../watcher/status.js';
import { stopWatcher } from '../watcher/watcher.js';
import { withoutSettings } from './env-text.js';
import { removeEntries, unregister } from './hooks.js';
import { codexCapturePath, hostOf } from './host.js';
import { mcpFile, servesWorkspace } from './mcp.js';
import { Plan, type Change } from './plan.js';
import { projectIdPath } from './project-id.js';

export interface UninstallOptions {
  /** Also delete the memory. */
  purge?: boolean;
  /** Take the user's hooks out even when other projects use them. */
  allProjects?: boolean;
  dryRun?: boolean;
}

export interface Uninstalled {
  workspace: string;
  dry_run: boolean;
  changes: Change[];
  notes: string[];
}

/** The second names come first: while one is there, any process would restore its log. */
function memoryPaths(settings: Settings): string[] {
  const { eventloomPath: folder, root } = settings;
  const shelter = shelterOf(folder);
  const ignoreFile = join(folder, '.gitignore');
  const isZaxys =
    basename(folder) === MEMORY_FOLDER ||
    (existsSync(ignoreFile) &&
      readTextFile(ignoreFile) === '*\n' &&
      existsSync(join(folder, 'index')));
  const session = settings.defaultSession();
  assertSessionId(session);
  // A folder that Zaxy was merely pointed at holds others' files too.
  const paths = isZaxys
    ? [shelter, existsSync(folder) ? realpathSync(folder) : undefined, folder]
    : [
        shelter && join(shelter, `${session}.jsonl`),
        join(folder, `${session}.jsonl`),
        indexPathOf(settings, session),
      ];
  const { lock, state } = pathsOf(settings);
  const own = [projectIdPath(root), lock, state].filter((path) => !path.startsWith(folder));
  const note = folder === join(root, MEMORY_FOLDER) ? undefined : settingsNotePath(settings);
  return [...new Set([...paths, ...own, note])].filter((path): path is string =>
    existsSync(path ?? ''),
  );
}

/** Takes Zaxy's entries out of the clients' settings, and stops the watcher. */
export async function uninstall(
  settings: Settings,
  { purge, allProjects = false, dryRun = false }: UninstallOptions = {},
): Promise<Uninstalled> {
  const { root, eventloomPath } = settings;
  const host = hostOf(settings);
  const plan = new Plan(root);
  const notes: string[] = [];
  for (const file of MCP_CLIENTS.map((client) => mcpFile(client, settings)))
    if (await servesWorkspace(file, settings)) await removeEntries(plan, file, 'MCP server');
  for (const client of HOOK_CLIENTS) {
    for (const scope of ['local', 'project'] as const)
      await removeEntries(plan, hookConfig(client, host, scope), 'hooks');
    const staying = await unregister(plan, settings, client, allProjects);
    if (staying.length > 0)
      notes.push(`The ${client} hooks no longer act here. They stay for ${staying.join(', ')}.`);
  }
  if (existsSync(codexCapturePath(root))) {
    const { remove } = codexMcpCommands({ command: 'zaxy' }, host);
    notes.push(`If no other project uses Zaxy with Codex, run: ${remove.text}`);
    await plan.edit(codexCapturePath(root), 'capture', () => undefined);
  }

  const doomed = purge ? memoryPaths(settings) : [];
  if (purge) {
    await plan.edit(join(root, LOCAL_SETTINGS), 'settings', (text) => {
      const rest = withoutSettings(text ?? '', [
        'ZAXY_DOMAIN',
        'EVENTLOOM_PATH',
        'EVENTLOOM_THREAD',
      ]);
      return rest.trim() ? rest : undefined;
    });
    if (
      settings.get('EVENTLOOM_URL') ??
      /neo4j|pggraph/i.test(settings.get('PROJECTION_BACKEND') ?? '')
    )
      notes.push('What is in a database server was not deleted.');
  } else if (existsSync(eventloomPath)) {
    notes.push(`The memory stays in ${eventloomPath}. \`zaxy uninstall --purge\` deletes it.`);
  }

  if (!dryRun) {
    await stopWatcher(settings);
    plan.apply();
    for (const path of doomed) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
  const deleted = doomed.map((path): Change => ({ path, action: 'deleted', purpose: 'memory' }));
  return { workspace: root, dry_run: dryRun, changes: [...plan.changes(), ...deleted], notes };
}
