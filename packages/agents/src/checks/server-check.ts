import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { pathWithin } from '@zaxy/capture';
import { CLIENTS, type ClientId } from '@zaxy/capture/internal';
import { isObject, type JsonObject } from '@zaxy/eventloom';
import { findRepository, isTracked, type Finding } from '@zaxy/workspace';
import type { Settings } from '@zaxy/workspace';
import { homeNotePaths, hostOf } from '../base/host.js';
import { serverWords, type Installation } from '../setup/installation.js';
import { entryByCommand, fileWithEntry, mcpByCommand } from '../setup/mcp.js';
import { isSame, onPath, withoutStarter } from '../setup/node.js';
import { runInit } from '../setup/place.js';
import { clientStatus, mcpEntries, speaksMcp } from './client-status.js';
import { untriedPlugins } from './plugin-check.js';
import { probeServer } from './probe-server.js';
import { clientEnvironment, isUsersOwn, otherLog, worstOf } from './probing.js';

interface Server {
  client: ClientId;
  /** Undefined for the entry that the user has yet to add. */
  path: string | undefined;
  entry: JsonObject;
}

const placeOf = ({ client, path }: Server): string => path ?? `\`${client} mcp add\``;

function ownWords(installation: Installation, client: ClientId): string[] {
  const { command, args = [], flags = [] } = installation.serverLaunch(client);
  return [command, ...args, 'serve', ...flags];
}

async function configuredServers(
  settings: Settings,
  installation: Installation,
): Promise<Server[]> {
  const servers: Server[] = await mcpEntries(settings);
  for (const client of CLIENTS) {
    const mcp = mcpByCommand(client.id);
    if (!mcp || !homeNotePaths(settings.root, client).some((each) => existsSync(each))) continue;
    const path = fileWithEntry(mcp, settings);
    const entry = path
      ? await entryByCommand(mcp, path)
      : { command: ownWords(installation, client.id) };
    servers.push({ client: client.id, path, entry });
  }
  return servers.filter(({ entry }) => entry.command !== undefined);
}

function programOf(command: string, cwd: string): string | undefined {
  const path = /[\\/]/.test(command) ? resolve(cwd, command) : onPath(command);
  return path && existsSync(path) ? path : undefined;
}

/** A project's file may have come with a clone, so only a command that starts this Zaxy is run. */
function startsThisZaxy(
  { client, entry }: Server,
  cwd: string,
  installation: Installation,
): boolean {
  const words = serverWords(entry);
  if (isDeepStrictEqual(words, ownWords(installation, client))) return true;
  const [command = '', ...args] = withoutStarter(words);
  const program = programOf(command, cwd);
  const isNode = command === 'node' || isSame(program, process.execPath);
  const script = isNode ? args.shift() : program;
  const isServing = [[], installation.workspaceFlags()].some((flags) =>
    isDeepStrictEqual(args, ['serve', ...flags]),
  );
  return (
    isServing &&
    !!script &&
    !script.startsWith('-') &&
    isSame(resolve(cwd, script), installation.script)
  );
}

/** Where the client starts its servers. */
function folderOf({ client, path }: Server, settings: Settings): string {
  if (mcpByCommand(client)) return settings.cwd;
  return path && isUsersOwn(path, settings) ? homedir() : hostOf(settings).projectRoot;
}

/** Undefined if it has some that may have come with a clone: `NODE_OPTIONS` can run any code. */
function variablesOf({ path, entry }: Server, settings: Settings): NodeJS.ProcessEnv | undefined {
  const stated = entry.env ?? entry.environment;
  const pairs = Object.entries(isObject(stated) ? stated : {});
  if (!path || pairs.length === 0) return {};
  if (!isUsersOwn(path, settings) && (!findRepository(path) || isTracked(path))) return undefined;
  // A client puts its own values in place of `${NAME}`, and this shell's are the best guess.
  return Object.fromEntries(
    pairs.filter(
      (pair): pair is [string, string] => typeof pair[1] === 'string' && !pair[1].includes('${'),
    ),
  );
}

/** A fault, or the number of tools. */
async function tryServer(
  server: Server,
  settings: Settings,
  installation: Installation,
): Promise<Finding | number> {
  const { client, path, entry } = server;
  const [words, cwd] = [serverWords(entry), folderOf(server, settings)];
  const subject = `The MCP server in ${placeOf(server)}`;
  const add = mcpByCommand(client)?.commands(
    installation.serverLaunch(client),
    hostOf(settings),
  ).add;
  const fix = add ? `Run \`zaxy init\`, then: ${add.text}` : runInit(settings);
  const finding = (status: Finding['status'], rest: string): Finding => ({
    status,
    message: `${subject} ${rest}`,
    fix,
  });

  const [command = '', script = ''] = withoutStarter(words);
  const hasStarter = command !== words[0];
  const missing = !programOf(command, cwd)
    ? command
    : script.endsWith('.js') && !existsSync(resolve(cwd, script)) && script;
  if (missing && !hasStarter) return finding('error', `needs ${missing}, which does not exist.`);
  const detour =
    missing && finding('warning', `names ${missing}, which is gone, so it must look for another.`);
  if (path && !isUsersOwn(path, settings) && !startsThisZaxy(server, cwd, installation))
    return (
      detour || finding('warning', 'does not start this installation of Zaxy, so it was not run.')
    );

  const { projectRoot } = hostOf(settings);
  const way = path && pathWithin(projectRoot, path);
  const isAbsent = way && !isUsersOwn(path, settings) && !existsSync(join(settings.tree, way));

  const variables = variablesOf(server, settings);
  const [first = '', ...args] = words;
  const { tools, reached, fault } = await probeServer([programOf(first, cwd) ?? first, ...args], {
    cwd,
    env: { ...clientEnvironment(settings.cwd), ...variables },
  });
  const astray = reached && otherLog(subject, reached, settings);
  if (astray) return astray;
  if (fault) return { ...finding('error', fault.message), fix: fault.remediation ?? fix };
  if (!reached)
    return finding('warning', 'is an older Zaxy. It answered, but was asked for no checkout.');
  if (!variables) {
    const message = `${subject} answered, but was run without its variables, since the file may have come with a clone.`;
    return { status: 'warning', message, fix: "Put Zaxy's settings in .env.local instead." };
  }
  if (isAbsent) {
    const message = `${subject} answered, but this worktree lacks that file, so agents here may not get the tools.`;
    return { status: 'warning', message, fix: `Commit ${way}, or copy it here.` };
  }
  return detour || tools;
}

/** Starts each configured server as its client would, and asks it for a checkout. */
export async function checkServers(
  settings: Settings,
  installation: Installation,
): Promise<Finding> {
  const servers = await configuredServers(settings, installation);
  if (servers.length === 0) {
    const untried = await untriedPlugins(settings, 'MCP server');
    if (untried) return untried;
    // Those that are connected, such as pi, have no MCP.
    const connected = await clientStatus(settings);
    if (connected.length > 0 && connected.every(({ client }) => !speaksMcp(client)))
      return { status: 'ok', message: 'No connected client uses MCP.' };
    const message = 'No client is configured to start the MCP server, so it was not tested.';
    return { status: 'warning', message, fix: runInit(settings) };
  }
  const faults: Finding[] = [];
  let tools = 0;
  for (const server of servers) {
    const result = await tryServer(server, settings, installation);
    if (typeof result === 'number') tools = result;
    else faults.push(result);
  }
  const where = servers.map(placeOf).join(' and ');
  const message = `The MCP server configured in ${where} gave a checkout of this memory, and lists ${tools} tools.`;
  return worstOf(faults) ?? { status: 'ok', message };
}
