import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HOOK_CLIENTS, hookConfig, type ConfigFile, type HookClient } from '@zaxy/capture';
import { realPath, type Finding, type Settings } from '@zaxy/workspace';
import { registrationOf } from '../base/client-home.js';
import { hostOf } from '../base/host.js';
import { PROBE, type HookAnswer } from '../base/probe.js';
import { commandsIn, programOf } from '../setup/command-line.js';
import { lostRegistrations } from '../setup/hooks.js';
import type { Installation } from '../setup/installation.js';
import { isSame, onPath } from '../setup/node.js';
import { runInit } from '../setup/place.js';
import { entryIn, hookEntry } from './client-status.js';
import { untriedPlugins } from './plugin-check.js';
import {
  clientEnvironment,
  DEADLINE_MS,
  isUsersOwn,
  lastWords,
  otherLog,
  worstOf,
} from './probing.js';

interface Installed {
  client: HookClient;
  file: ConfigFile;
  /** A shell's line, or a program and its arguments. */
  words: string[];
}

/** A project's file may have come with a clone, so only a command that starts this Zaxy is run. */
async function startsThisZaxy(
  { file, words }: Installed,
  installation: Installation,
): Promise<boolean> {
  const launch = installation.hookLaunch(undefined);
  const launches = [
    launch,
    ...[installation.node, process.execPath].map((command) => ({ command, args: launch.args })),
    ...(isSame(onPath('zaxy'), installation.script) ? [{ command: 'zaxy' }] : []),
  ];
  for (const each of launches) {
    const [written] = commandsIn(await file.find(await file.add(undefined, each)));
    if (isDeepStrictEqual(written, words)) return true;
  }
  return false;
}

function runProbe(
  [command = '', ...args]: string[],
  cwd: string,
): { answer?: HookAnswer; trouble: string } {
  const { stdout, stderr, status, error } = spawnSync(command, args, {
    shell: args.length === 0,
    cwd,
    env: clientEnvironment(cwd),
    input: JSON.stringify({ hook_event_name: PROBE, session_id: 'doctor', cwd }),
    encoding: 'utf8',
    timeout: DEADLINE_MS,
    windowsHide: true,
  });
  if (status === null) return { trouble: error?.message ?? 'it was killed.' };
  const line = /^\{"(?:reached|fault)":.*\}$/m.exec(stdout)?.[0];
  const trouble = lastWords(stderr) || (status === 0 ? '' : `it exited with ${status}.`);
  return { answer: line && status === 0 ? (JSON.parse(line) as HookAnswer) : undefined, trouble };
}

/** Where the launcher looks for the project's Zaxy. Undefined where Yarn decides that. */
function registeredCli(settings: Settings, client: HookClient): string | undefined {
  const { cli, pnp } = registrationOf(settings, client) ?? {};
  return cli && !pnp ? resolve(settings.root, cli) : undefined;
}

function isTooOldToAnswer(cli: string | undefined): boolean {
  const bundle = cli && join(cli, 'dist', 'hook.bundle.cjs');
  return !!bundle && existsSync(bundle) && !readFileSync(bundle, 'utf8').includes(PROBE);
}

async function faultOf(
  hook: Installed,
  settings: Settings,
  installation: Installation,
): Promise<Finding | undefined> {
  const { client, file, words } = hook;
  const [subject, fix] = [`The ${client} hook in ${file.path}`, runInit(settings)];
  const program = programOf(words);
  const isGone = /^\//.test(program) && !existsSync(program);
  const hasFallback = words[0]?.startsWith('test -x ') === true;
  const gone = `${subject} names ${program}, which is gone`;
  if (isGone && !hasFallback) return { status: 'error', message: `${gone}.`, fix };
  const detour: Finding = {
    status: 'warning',
    message: `${gone}, so it must look for another Node each time.`,
    fix,
  };
  if (file.scope !== 'user' && realPath(hostOf(settings).projectRoot) !== realPath(settings.tree)) {
    const message = `${subject} does not fire in this worktree.`;
    return { status: 'error', message, fix: 'Run `zaxy init --hook-scope user`.' };
  }
  const isTrusted = file.scope === 'user' && isUsersOwn(file.path, settings);
  if (!isTrusted && !(await startsThisZaxy(hook, installation))) {
    if (isGone) return detour;
    if (program === 'zaxy' && !onPath('zaxy'))
      return {
        status: 'error',
        message: `${subject} runs zaxy, which is not on the PATH.`,
        fix: 'Run `npm i -g @zaxy/cli`.',
      };
    const message = `${subject} does not start this installation of Zaxy, so it was not run.`;
    const byHand = `If you trust the file, start a conversation and then run \`zaxy hook-status\`.`;
    return { status: 'warning', message, fix: file.scope === 'local' ? fix : byHand };
  }

  const { answer, trouble } = runProbe(words, settings.cwd);
  const cli = registeredCli(settings, client);
  if (!answer) {
    if (trouble) return { status: 'error', message: `${subject} fails: ${trouble}`, fix };
    if (!isTooOldToAnswer(cli))
      return {
        status: 'error',
        message: `${subject} finds no connected project from ${settings.cwd}, so it records nothing.`,
        fix,
      };
    const message = `${subject} runs an older Zaxy, in ${cli ?? ''}, which cannot say where it records.`;
    return { status: 'warning', message, fix: `Upgrade that one, or switch to this one. ${fix}` };
  }
  const astray = answer.reached && otherLog(subject, answer.reached, settings);
  if (astray) return astray;
  if (answer.fault) {
    const { message, remediation } = answer.fault;
    return { status: 'error', message: `${subject} fails: ${message}`, fix: remediation };
  }
  if (cli && !existsSync(cli))
    return {
      status: 'warning',
      message: `${subject} works, but its Zaxy has moved from ${cli}.`,
      fix,
    };
  return isGone ? detour : undefined;
}

async function installedHooks(settings: Settings, client: HookClient): Promise<Installed[]> {
  const found = await hookEntry(settings, client);
  const file = found?.file ?? hookConfig(client, hostOf(settings), 'user');
  const isExpected = !found && lostRegistrations(settings, client).length > 0;
  const entry = isExpected ? await entryIn(file) : found?.entry;
  return commandsIn(entry).map((words) => ({ client, file, words }));
}

/** Runs each installed hook as its client would, with an event that records nothing. */
export async function checkHooks(settings: Settings, installation: Installation): Promise<Finding> {
  const hooks: Installed[] = [];
  for (const client of HOOK_CLIENTS) hooks.push(...(await installedHooks(settings, client)));
  const untried = await untriedPlugins(settings, 'hooks');
  if (hooks.length === 0) return untried ?? { status: 'ok', message: 'There is no hook to run.' };
  const faults: Finding[] = [];
  for (const hook of hooks) {
    const fault = await faultOf(hook, settings, installation);
    if (fault) faults.push(fault);
  }
  const clients = new Intl.ListFormat('en-GB').format(new Set(hooks.map(({ client }) => client)));
  const message = `The ${clients} hooks ran from ${settings.cwd}, and can read and write this memory.`;
  return worstOf(faults) ?? untried ?? { status: 'ok', message };
}
