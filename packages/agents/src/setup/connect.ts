import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { HOOK_CLIENTS, MCP_CLIENTS, pathWithin, type HookClient } from '@zaxy/capture';
import type { McpClient } from '@zaxy/capture';
import { clientOf, hooksOf } from '@zaxy/capture/internal';
import { assertSessionId, ensureLogFolder, invalidRequest } from '@zaxy/eventloom';
import {
  findRepository,
  isTracked,
  LOCAL_SETTINGS,
  noteSettings,
  withSettings,
} from '@zaxy/workspace';
import { projectIdPath, readProjectId, readState, Settings } from '@zaxy/workspace';
import type { AgentMemory } from '../base/agent-memory.js';
import { clientHome, registrationOf } from '../base/client-home.js';
import { failurePath } from '../base/hook-failure.js';
import { homeNotePaths, hostOf } from '../base/host.js';
import { PRESETS } from '../base/presets.js';
import { noteProject } from '../base/projects.js';
import { allowTools, isAllowing } from './allowance.js';
import { detectClients } from './detect.js';
import { addHooks, isCopy, type HookScope, type HookSetUp, type PlannedHooks } from './hooks.js';
import { Installation } from './installation.js';
import { hasLiveEntry, hasMcpFile, mcpByCommand, mcpFile } from './mcp.js';
import { needsStarter, planStarter } from './node.js';
import { machinePathNote, placeNotes, planMainTreeNote } from './place.js';
import { Plan, type Change } from './plan.js';
import { lackOfTrust } from './trust.js';

export type Client = McpClient | HookClient;

export interface ConnectOptions {
  /** The folder of `@zaxy/cli`, which the clients are to start. */
  cliFolder: string;
  /** With neither list, the clients in use are detected. */
  mcpClients?: readonly Client[];
  hookClients?: readonly HookClient[];
  /** @internal Those that are connected, and to be left as they are in place of detecting any. */
  keptClients?: readonly Client[];
  /** Default: `user` in a git repository, else `local`. */
  hookScope?: HookScope;
  /** A file for the MCP entry, in place of the client's own. It takes one client. */
  mcpOutput?: string;
  /** The same, for the hooks. */
  hookOutput?: string;
  /** Return the MCP entries instead of writing them. */
  printMcp?: boolean;
  /** Whether clients may call the tools that only read or append without asking. Default: as last stated, else true. */
  allowTools?: boolean;
  /** Further settings for `.env.local`. */
  settings?: Readonly<Record<string, string | undefined>>;
  dryRun?: boolean;
}

export interface Connected {
  workspace: string;
  session_id: string;
  eventloom_path: string;
  /** Whether the memory is new. */
  created: boolean;
  dry_run: boolean;
  clients: Client[];
  changes: Change[];
  /** The MCP entries that were not written, each as a file of its own would hold it. */
  entries: { path: string; text: string }[];
  /** What the user has to do or know. */
  notes: string[];
}

const PRIVATE = 0o600;

async function planSettings(
  plan: Plan,
  settings: Settings,
  extra: ConnectOptions['settings'] = {},
): Promise<string | undefined> {
  const { root, eventloomPath } = settings;
  const path = join(root, LOCAL_SETTINGS);
  const session = settings.defaultSession();
  const stated = Object.entries(extra).filter((pair): pair is [string, string] => !!pair[1]);
  const isShared = stated.length > 0 && isTracked(path);
  const values = {
    ZAXY_DOMAIN: /^(.+)-default$/.exec(session)?.[1] ?? settings.domain,
    EVENTLOOM_PATH: pathWithin(root, eventloomPath) || eventloomPath,
    EVENTLOOM_THREAD: session,
    ...(isShared ? {} : Object.fromEntries(stated)),
  };
  await plan.edit(path, 'settings', (text = '') => withSettings(text, values), PRIVATE);
  if (!isShared) return undefined;
  return `Git tracks ${path}, so set these in the environment: ${stated.map(([name]) => name).join(', ')}.`;
}

async function planHomeNote(plan: Plan, settings: Settings, client: HookClient): Promise<void> {
  const { homeNote, title } = clientOf(client);
  const [path, former] = homeNotePaths(settings.root, clientOf(client));
  if (!homeNote || !path || !former) return;
  const note = JSON.stringify({ client, [homeNote.field]: clientHome(settings, client) }, null, 2);
  await plan.edit(path, `where ${title} keeps its transcripts`, () => `${note}\n`);
  // The Python Zaxy keeps a file of that name too, with more in it.
  const isOurs = Object.keys(readState(former) ?? {}).join() === `client,${homeNote.field}`;
  if (isOurs && !isTracked(former)) await plan.edit(former, 'no longer needed', () => undefined);
}

/** Returns the scope of the hooks, and what the user has to do or know. */
async function planHooks(
  plan: Plan,
  client: HookClient,
  setUp: HookSetUp,
): Promise<{ scope: PlannedHooks['scope']; notes: (string | undefined)[] }> {
  const before = plan.changes().length;
  const { path, scope, remark } = await addHooks(plan, client, setUp);
  const afterInit = plan.changes().length > before ? hooksOf(client).afterInit : undefined;
  await planHomeNote(plan, setUp.settings, client);
  const lack = await lackOfTrust(setUp.settings, client, { path, text: plan.textOf(path) ?? '' });
  return { scope, notes: [remark, afterInit, lack && `${lack.message} ${lack.fix}`] };
}

/** In the clone's own list, so that no tracked file changes. */
async function planExclusions(plan: Plan, root: string): Promise<void> {
  const repository = findRepository(root);
  if (!repository) return;
  const names = plan
    .changes()
    .filter(({ action, path }) => action === 'created' && plan.rootOf(path))
    .map(({ path }) => basename(path))
    .filter((name) => /\.local\b/.test(name));
  const path = join(repository.commonDir, 'info', 'exclude');
  await plan.edit(path, 'keeps local settings out of git', (text) => {
    const lacking = names.filter((name) => !text?.split(/\r?\n/).includes(name));
    if (lacking.length === 0) return text;
    return `${text?.replace(/(?<=[^\n])$/, '\n') ?? ''}${lacking.join('\n')}\n`;
  });
}

/** Creates a project's memory and connects its agents. Doing it again changes no file. */
export async function connect(memory: AgentMemory, options: ConnectOptions): Promise<Connected> {
  const { settings } = memory;
  const { root } = settings;
  const host = hostOf(settings);
  const session = settings.defaultSession();
  assertSessionId(session);
  const installation = new Installation(options.cliFolder, settings);
  const named = options.mcpClients ?? options.hookClients;
  const kept = named ? [] : (options.keptClients ?? []);
  const detected = named || kept.length > 0 ? [] : detectClients(settings);
  const mcpClients = new Set(options.mcpClients ?? detected);
  const hookClients = options.hookClients ?? HOOK_CLIENTS.filter((each) => detected.includes(each));

  const { mcpOutput, hookOutput } = options;
  if (mcpOutput && (mcpClients.size !== 1 || ![...mcpClients].every(hasMcpFile)))
    throw invalidRequest(
      '--mcp-output takes one client, which must be one whose MCP config file Zaxy can edit.',
      `Name one with --mcp-client: ${MCP_CLIENTS.join(', ')}.`,
    );
  if (hookOutput && new Set(hookClients).size !== 1)
    throw invalidRequest('--hook-output takes one client.', 'Name one with --hook-client.');

  const plan = new Plan([root, host.projectRoot]);
  const notes = [await planSettings(plan, settings, options.settings)];
  const entries: Connected['entries'] = [];
  for (const client of mcpClients) {
    const launch = installation.serverLaunch(client);
    const byCommand = mcpByCommand(client);
    if (byCommand && (options.printMcp || !(await hasLiveEntry(byCommand, settings)))) {
      const { text } = byCommand.commands(launch, host).add;
      notes.push(`To add the MCP server to ${clientOf(client).title}, run once: ${text}`);
    }
    if (!hasMcpFile(client)) continue;
    const own = mcpFile(client, settings);
    const file = { ...own, path: mcpOutput ?? own.path };
    if (options.printMcp)
      entries.push({ path: file.path, text: await file.add(undefined, launch) });
    else await plan.edit(file.path, 'MCP server', (text) => file.add(text, launch));
  }

  const projectId = (!isCopy(settings) && readProjectId(root)) || randomUUID();
  if (hookClients.length > 0)
    await plan.edit(projectIdPath(root), "the project's id", () => `${projectId}\n`, PRIVATE);
  // The allowance goes where the hooks are, so that it holds in the same worktrees.
  const scopes = new Map<Client, PlannedHooks['scope']>(
    HOOK_CLIENTS.filter((client) => mcpClients.has(client)).map((client) => [
      client,
      registrationOf(settings, client) ? 'user' : 'local',
    ]),
  );
  for (const client of new Set(hookClients)) {
    const where = { scope: options.hookScope, output: hookOutput };
    const planned = await planHooks(plan, client, { settings, installation, projectId, ...where });
    notes.push(...planned.notes);
    if (scopes.has(client)) scopes.set(client, planned.scope === 'user' ? 'user' : 'local');
  }
  if (
    (await isAllowing(plan, settings, options.allowTools)) &&
    !options.printMcp &&
    !mcpOutput &&
    !hookOutput
  )
    notes.push(await allowTools(plan, settings, scopes));
  notes.push(machinePathNote(plan, settings, installation));
  await planExclusions(plan, root);
  await planMainTreeNote(plan, settings);
  notes.push(...placeNotes(settings));

  const clients = [...new Set([...hookClients, ...mcpClients, ...kept])];
  if (clients.length === 0)
    notes.push(
      `No agent was found. Name one: --preset ${[...PRESETS.keys()].join(', ')} or --mcp-client.`,
    );
  else if (installation.runner)
    notes.push(
      `Zaxy runs from ${installation.runner}'s cache, which may be deleted. Install Zaxy, and run \`zaxy init\` again.`,
    );
  if (clients.length > kept.length && needsStarter(installation.node))
    await planStarter(plan, installation.folder);

  let created = false;
  if (!options.dryRun) {
    // First, so that the folder is private before anything is put in it.
    ensureLogFolder(settings.eventloomPath);
    created = await (await memory.session()).initialise();
    plan.apply();
    noteSettings(new Settings({ cwd: root, exactRoot: true }));
    noteProject(settings);
    rmSync(failurePath(settings), { force: true });
  }
  return {
    workspace: root,
    session_id: session,
    eventloom_path: settings.eventloomPath,
    created,
    dry_run: options.dryRun ?? false,
    clients,
    changes: plan.changes(),
    entries,
    notes: notes.filter((note) => note !== undefined),
  };
}
