// `zaxy init` copies this beside a client's user settings, whose hooks run in every project. It
// hands a connected project to that project's own Zaxy, and does nothing in any other.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  areHooksOff,
  findProject,
  isPlainlyIn,
  registrationPath,
  type Registration,
} from '@zaxy/workspace';
import type { run } from './entry.js';
import { readHookInput } from './input.js';

/** By client. The build copies it from their descriptors, which are too large to load here. */
declare const PROJECT_VARIABLES: Readonly<Record<string, string>>;

const GLOBAL_FOLDER = 'lib/node_modules/@zaxy/cli';

/** What `start/hook.ts` exports, in whichever version the project has. */
interface HookFile {
  run?: typeof run;
  findsProjectAsLauncher?: boolean;
}

interface PlugNPlayMap {
  setup(): void;
  resolveToUnqualified(name: string, issuer: string): string;
}

function statedFolder(input: string): unknown {
  try {
    return (JSON.parse(input.trim()) as { cwd?: unknown }).cwd;
  } catch {
    // The project's Zaxy reports bad input.
    return undefined;
  }
}

/** The folder of the project's `@zaxy/cli`. */
function findCli(root: string, { cli, pnp }: Registration): string {
  if (pnp) {
    const map = module.require(resolve(root, pnp.map)) as PlugNPlayMap;
    map.setup();
    return map.resolveToUnqualified('@zaxy/cli', resolve(root, pnp.manifest));
  }
  const folder = resolve(root, cli);
  if (existsSync(folder) || !folder.endsWith(GLOBAL_FOLDER)) return folder;
  // A global Zaxy was removed with its Node, and may have been installed for this one.
  return resolve(process.execPath, '../..', GLOBAL_FOLDER);
}

async function launch(args: string[]): Promise<void> {
  const input = await readHookInput();
  if (areHooksOff()) process.exit(0);
  const variable = args.map((arg) => PROJECT_VARIABLES[arg]).find(Boolean);
  const folders = [variable && process.env[variable], statedFolder(input)];
  const stated = folders.find(
    (each): each is string => typeof each === 'string' && existsSync(each),
  );
  const cwd = resolve(stated ?? '.');
  const project = findProject(cwd);
  const path = project && registrationPath(__dirname, project.id);
  if (!path || !existsSync(path)) process.exit(0);
  const cli = findCli(project.root, JSON.parse(readFileSync(path, 'utf8')) as Registration);
  const entry = module.require(resolve(cli, 'dist', 'hook.cjs')) as HookFile;
  // Version 0.1 does not see through submodules or links, and would start a second memory there.
  if (!entry.findsProjectAsLauncher && !isPlainlyIn(cwd, project.root)) process.exit(0);
  entry.run?.(args, input);
}

launch(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`Zaxy's hook did not run: ${String(error)}\nRun \`zaxy init\` in the project.`);
  process.exit(0);
});
