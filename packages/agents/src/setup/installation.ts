import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { pathWithin, type Launch } from '@zaxy/capture';
import { clientOf, type ClientId } from '@zaxy/capture/internal';
import type { JsonObject } from '@zaxy/eventloom';
import type { Settings } from '@zaxy/workspace';

/** Links that outlive an upgrade of Node, unlike the versioned folder that they point to. */
const NODE_LINKS = ['/opt/homebrew/bin/node', '/usr/local/bin/node'];

function isSame(first: string | undefined, second: string): boolean {
  return first !== undefined && existsSync(first) && realpathSync(first) === realpathSync(second);
}

/** As a client would find it: without the folders that npm and npx add for one run. */
function onPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes('node_modules'))
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find((path) => existsSync(path));
}

/** The command and arguments of an MCP entry, in any client's shape. */
export function serverWords({ command, args }: JsonObject): string[] {
  return [command, args].flat().filter((word) => typeof word === 'string');
}

/** The running `@zaxy/cli`, and how a client is to start it for a workspace. */
export class Installation {
  readonly folder: string;
  /** From the workspace, when it is installed inside it and so moves with it. */
  readonly relativeFolder: string | undefined;
  private readonly script: string;
  private readonly node =
    NODE_LINKS.find((link) => isSame(link, process.execPath)) ?? process.execPath;

  constructor(
    cliFolder: string,
    private readonly settings: Settings,
  ) {
    // With pnpm, only this name stays the same from one version to the next.
    const linked = join(settings.root, 'node_modules', '@zaxy', 'cli');
    this.folder = isSame(linked, cliFolder) ? linked : cliFolder;
    this.relativeFolder = pathWithin(settings.root, this.folder);
    this.script = join(this.folder, 'bin', 'zaxy.js');
  }

  hookLaunch(launcher: string | undefined): Launch {
    return { command: this.node, args: [launcher ?? this.script] };
  }

  /** A project's file may be committed, so it names no path of this machine if it need not. */
  serverLaunch(client: ClientId): Launch {
    const { relativeFolder } = this;
    const { mcp } = clientOf(client);
    const absolute = { command: this.node, args: [this.script] };
    // One entry serves all projects, and is started in each one's folder.
    if ('commands' in mcp) return absolute;
    if (!mcp.startsInProject) return { ...absolute, flags: this.workspaceFlags() };
    if (relativeFolder) return { command: 'node', args: [`${relativeFolder}/bin/zaxy.js`] };
    return isSame(onPath('zaxy'), this.script) ? { command: 'zaxy' } : absolute;
  }

  /** Whether the program, and the script that it is given, are there. */
  exists([command = '', script = '']: readonly string[]): boolean {
    const program = this.programOf(command);
    const needed = script.endsWith('.js') ? [resolve(this.settings.root, script)] : [];
    return program !== undefined && [program, ...needed].every((path) => existsSync(path));
  }

  /**
   * The words as they may be run, or undefined unless they start this very installation's server
   * on this workspace. A settings file may have come with a clone.
   */
  ownServer([command = '', ...args]: readonly string[]): string[] | undefined {
    const program = this.programOf(command);
    const isNode =
      isSame(program, process.execPath) || (command === 'node' && program !== undefined);
    const script = isNode ? resolve(this.settings.root, args[0] ?? '') : program;
    const rest = args.slice(isNode ? 1 : 0);
    const isServing = [[], this.workspaceFlags()].some(
      (flags) => JSON.stringify(rest) === JSON.stringify(['serve', ...flags]),
    );
    if (!program || !script || !isServing || !isSame(script, this.script)) return undefined;
    return isNode ? [program, script, ...rest] : [program, ...rest];
  }

  private workspaceFlags(): string[] {
    const { settings } = this;
    return ['--eventloom-path', settings.eventloomPath, '--session-id', settings.defaultSession()];
  }

  private programOf(command: string): string | undefined {
    return /[\\/]/.test(command) ? resolve(this.settings.root, command) : onPath(command);
  }
}
