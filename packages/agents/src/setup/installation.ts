import { join } from 'node:path';
import { pathWithin, type Launch } from '@zaxy/capture';
import { clientOf, type ClientId } from '@zaxy/capture/internal';
import type { JsonObject } from '@zaxy/eventloom';
import { realPath, type Registration, type Settings } from '@zaxy/workspace';
import { hostOf } from '../base/host.js';
import { isSame, needsStarter, nodePath, onPath, starter } from './node.js';
import { plugNPlayArguments, plugNPlayOf, type PlugNPlay } from './plug-n-play.js';

/** By command: a part of the path of the folder that it installs into for one run. */
const RUNNERS = {
  npx: /[\\/]_npx[\\/]/,
  bunx: /[\\/]bunx-\d+-/,
  'yarn dlx': /[\\/]xfs-\w+[\\/]dlx-\d+[\\/]/,
  'pnpm dlx': /[\\/]dlx(?:-\d+|[\\/][\da-z]{20,})[\\/]/,
};

/** The command and arguments of an MCP entry, in any client's shape. */
export function serverWords({ command, args }: JsonObject): string[] {
  return [command, args].flat().filter((word) => typeof word === 'string');
}

/** The running `@zaxy/cli`, and how a client is to start it for a workspace. */
export class Installation {
  readonly folder: string;
  /** From the workspace, when it is installed inside it and so moves with it. */
  readonly relativeFolder: string | undefined;
  readonly script: string;
  readonly node = nodePath();
  private readonly projectRoot: string;
  private readonly plugNPlay: PlugNPlay | undefined;

  constructor(
    cliFolder: string,
    private readonly settings: Settings,
  ) {
    this.projectRoot = hostOf(settings).projectRoot;
    // With pnpm, only this name stays the same from one version to the next.
    const linked = join(this.projectRoot, 'node_modules', '@zaxy', 'cli');
    this.folder = isSame(linked, cliFolder) ? linked : cliFolder;
    this.relativeFolder = pathWithin(settings.root, this.folder);
    this.script = join(this.folder, 'bin', 'zaxy.js');
    this.plugNPlay = plugNPlayOf(cliFolder, settings.cwd);
  }

  /** The command, such as `npx`, in whose cache it is. */
  get runner(): string | undefined {
    return Object.entries(RUNNERS).find(([, sign]) => sign.test(this.folder))?.[0];
  }

  registration(): Registration {
    const { root } = this.settings;
    const pnp = this.plugNPlayFrom(root);
    return { root, cli: this.relativeFolder ?? this.folder, ...(pnp && { pnp }) };
  }

  hookLaunch(launcher: string | undefined, node = this.node): Launch {
    const launch = { command: node, args: launcher ? [launcher] : this.nodeArguments() };
    return needsStarter(node) ? { ...launch, fallback: starter() } : launch;
  }

  /** A project's file may be committed, so it names no path of this machine if it need not. */
  serverLaunch(client: ClientId): Launch {
    const { mcp } = clientOf(client);
    const words = [this.node, ...this.nodeArguments()];
    const [command = '', ...args] = needsStarter(this.node) ? [...starter(), ...words] : words;
    // One entry serves all projects, and is started in each one's folder.
    if (!mcp || 'commands' in mcp) return { command, args };
    if (!mcp.startsInProject) return { command, args, flags: this.workspaceFlags() };
    const pnp = this.plugNPlayFrom(this.projectRoot);
    if (pnp) return { command: 'node', args: plugNPlayArguments(pnp) };
    const inProject = pathWithin(this.projectRoot, this.script);
    if (inProject) return { command: 'node', args: [inProject] };
    return isSame(onPath('zaxy'), this.script) ? { command: 'zaxy' } : { command, args };
  }

  workspaceFlags(): string[] {
    const { settings } = this;
    return ['--eventloom-path', settings.eventloomPath, '--session-id', settings.defaultSession()];
  }

  private nodeArguments(): string[] {
    return this.plugNPlay ? plugNPlayArguments(this.plugNPlay) : [this.script];
  }

  /** With the paths that are inside a folder given from there. */
  private plugNPlayFrom(folder: string): PlugNPlay | undefined {
    const from = (path: string): string => {
      const way = pathWithin(realPath(folder), realPath(path));
      return way ? `./${way}` : path;
    };
    const { plugNPlay: found } = this;
    return found && { map: from(found.map), manifest: from(found.manifest) };
  }
}
