import { dirname } from 'node:path';
import { ifPossible, maskSecrets, ZaxyError } from '@zaxy/eventloom';

export interface GitOptions {
  env?: NodeJS.ProcessEnv;
  /** Set when nobody is there to answer a prompt or to stop a command: its time limit, in milliseconds. */
  unattendedFor?: number;
  /** It is stopped if it prints more. */
  mostBytes?: number;
}

const MAX_SAID = 600;

/** Git sets these for its own hooks, where they would turn these commands on the project's files. */
const PLACED_BY_HOOK = Object.fromEntries(
  'DIR WORK_TREE INDEX_FILE COMMON_DIR OBJECT_DIRECTORY QUARANTINE_PATH NAMESPACE'
    .split(' ')
    .map((name) => [`GIT_${name}`, undefined]),
);
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};

function failure(said: string): ZaxyError {
  const line = maskSecrets(said.slice(0, 10 * MAX_SAID))
    .replace(/\s+/g, ' ')
    .trim();
  return new ZaxyError(
    'remote_unavailable',
    `Git failed: ${line.slice(0, MAX_SAID) || 'it was stopped'}`,
    {
      remediation:
        'Nothing was lost. Fix that, or wait for the network, and run `zaxy sync` again.',
    },
  );
}

function unstarted(error: Error): ZaxyError {
  return new ZaxyError('package_missing', `Git could not be started: ${error.message}`, {
    remediation: 'Install git 2.31 or newer, and put it on the PATH.',
    cause: error,
  });
}

/** Runs the user's git, and resolves to what it printed. */
export function git(
  args: readonly string[],
  { env, unattendedFor, mostBytes = Infinity }: GitOptions,
  input?: Buffer | string,
): Promise<Buffer> {
  // In a session of its own, ssh finds no terminal to ask for a passphrase in.
  const detached = unattendedFor !== undefined && process.platform !== 'win32';
  // Loading this module would cost every hook some milliseconds.
  const child = process.getBuiltinModule('node:child_process').spawn('git', args, {
    // Windows would otherwise look for a git.exe in the project first.
    cwd: dirname(process.execPath),
    env: { ...process.env, ...PLACED_BY_HOOK, ...(unattendedFor && NO_PROMPTS), ...env },
    detached,
    windowsHide: true,
  });
  const [printed, said] = [[] as Buffer[], [] as Buffer[]];
  let size = 0;
  child.stdout.on('data', (bytes: Buffer) => {
    if ((size += bytes.length) <= mostBytes) printed.push(bytes);
    else child.kill();
  });
  child.stderr.on('data', (bytes: Buffer) => said.push(bytes));
  // A git that fails stops reading, and says why itself.
  child.stdin.on('error', () => undefined).end(input);
  let timer: NodeJS.Timeout | undefined;
  return new Promise<Buffer>((resolve, reject) => {
    const giveUp = (): void => {
      ifPossible(() => (detached && child.pid ? process.kill(-child.pid) : child.kill()));
      reject(failure('the remote did not answer in time'));
    };
    if (unattendedFor) timer = setTimeout(giveUp, unattendedFor);
    child.on('error', (error) => reject(unstarted(error)));
    child.on('close', (status) =>
      status === 0 && size <= mostBytes
        ? resolve(Buffer.concat(printed))
        : reject(failure(String(Buffer.concat(said)))),
    );
  }).finally(() => clearTimeout(timer));
}
