// `zaxy init` copies this beside a client's user settings, whose hooks run in every project. It
// hands a connected project to that project's own Zaxy, and does nothing in any other.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findProject, registrationPath, type Registration } from '@zaxy/workspace';
import type * as Entry from './entry.js';
import { readHookInput } from './input.js';

/** By client. The build copies it from their descriptors, which are too large to load here. */
declare const PROJECT_VARIABLES: Readonly<Record<string, string>>;

function statedFolder(input: string): unknown {
  try {
    return (JSON.parse(input.trim()) as { cwd?: unknown }).cwd;
  } catch {
    // The project's Zaxy reports bad input.
    return undefined;
  }
}

async function launch(args: string[]): Promise<void> {
  const input = await readHookInput();
  const variable = args.map((arg) => PROJECT_VARIABLES[arg]).find(Boolean);
  const folders = [variable && process.env[variable], statedFolder(input)];
  const cwd = folders.find((each): each is string => typeof each === 'string' && existsSync(each));
  const project = findProject(resolve(cwd ?? '.'));
  const path = project && registrationPath(__dirname, project.id);
  if (!path || !existsSync(path)) process.exit(0);
  const { cli } = JSON.parse(readFileSync(path, 'utf8')) as Registration;
  (module.require(resolve(project.root, cli, 'dist', 'hook.cjs')) as typeof Entry).run(args, input);
}

launch(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`Zaxy's hook did not run: ${String(error)}\nRun \`zaxy init\` in the project.`);
  process.exit(0);
});
