import { delimiter } from 'node:path';
import { findRepository, holdsEverything, isInside, type Finding } from '@zaxy/workspace';
import type { Settings } from '@zaxy/workspace';
import { reachedBy, type Reached } from '../base/probe.js';
import { PROJECT_VARIABLES } from '../base/project-variables.js';
import { clientPath } from '../setup/node.js';

// What the checks of hooks and of servers share.

export const DEADLINE_MS = 20_000;
const KEPT_STDERR = 600;

/** This shell's, less what `npx` or `yarn` added to start `doctor`: a client would lack that. */
export function clientEnvironment(cwd: string): NodeJS.ProcessEnv {
  const yarnFlags = /--(?:require|experimental-loader) (?:"[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)/g;
  return {
    ...process.env,
    ...Object.fromEntries(Object.values(PROJECT_VARIABLES).map((name) => [name, cwd])),
    PATH: clientPath().join(delimiter),
    NODE_OPTIONS: process.env.NODE_OPTIONS?.replace(yarnFlags, ''),
  };
}

/** Whether no clone or download can have brought the file, so that its command may be run. */
export function isUsersOwn(path: string, { root, tree }: Settings): boolean {
  const tops = [root, tree].map((folder) => findRepository(folder)?.root ?? folder);
  return tops.every((top) => holdsEverything(top) || !isInside(top, path));
}

export function lastWords(stderr: string): string {
  return stderr
    .trim()
    .slice(-KEPT_STDERR)
    .replace(/\s*\n\s*/g, ' ');
}

/** Undefined if `subject` uses this workspace's log. */
export function otherLog(subject: string, found: Reached, settings: Settings): Finding | undefined {
  const own = reachedBy(settings);
  const fix = `Run \`zaxy init\` in ${settings.tree} with the same flags, and look for EVENTLOOM_ settings in the client's config and in this shell.`;
  if (found.database !== own.database || (!own.database && found.folder !== own.folder)) {
    const where = found.database ? 'another database' : found.folder;
    return {
      status: 'error',
      message: `${subject} uses the memory in ${where}, not this one.`,
      fix,
    };
  }
  if (found.session === own.session) return undefined;
  const message = `${subject} uses the session ${found.session}, not ${own.session}.`;
  return { status: 'warning', message, fix };
}

/** The gravest, and of those the first. */
export function worstOf(findings: readonly Finding[]): Finding | undefined {
  const first = (status: string): Finding | undefined =>
    findings.find((finding) => finding.status === status);
  return first('error') ?? first('warning');
}
