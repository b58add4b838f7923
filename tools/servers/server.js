import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from './install.js';

const START_TIMEOUT_MS = 220_000;

// Waits for its input to close, which happens however the owner dies, then clears up after it.
const JANITOR = `read _; kill -s CONT $1; kill -s $2 $1
while kill -0 $1 && [ $((tries += 1)) -lt 10 ]; do sleep 1; done; rm -rf "$3"`;

/** A loopback port that nothing listens on. */
export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}

/**
 * Starts a server in a scratch folder. `prepare(folder, port)` sets it up and returns
 * `{ command, args, env?, user?, ready, killSignal, address }`; `ready` is text the server prints.
 */
export async function startServer(name, prepare) {
  const folder = mkdtempSync(join(tmpdir(), `zaxy-${name}-`));
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  let recipe;
  let child;
  try {
    recipe = await prepare(folder, await freePort());
    child = await launch(recipe, folder);
  } catch (error) {
    removeFolder();
    throw error;
  }

  const server = {
    ...recipe.address,
    /** Ends the server as a crash would. Its data stays. */
    async stop() {
      await server.thaw();
      await kill(child, recipe.killSignal);
    },
    /** Stops the server if it runs, and starts it on the same port and data. */
    async restart() {
      await server.stop();
      child = await launch(recipe, folder);
    },
    /** Connections stay open, and nothing answers until `thaw`. */
    freeze: () => signalFamily(child, 'SIGSTOP'),
    thaw: () => signalFamily(child, 'SIGCONT'),
    async close() {
      await server.stop();
      removeFolder();
    },
  };
  return server;
}

async function launch({ command, args, env, user, ready, killSignal }, folder) {
  const logFile = join(folder, 'output.log');
  const log = openSync(logFile, 'w');
  const child = spawn(command, args, {
    ...user,
    cwd: folder,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await once(child, 'spawn');
  const janitor = spawn('sh', ['-c', JANITOR, 'sh', child.pid, killSignal.slice(3), folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.once('exit', () => janitor.kill());

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!readFileSync(logFile, 'utf8').includes(ready)) {
    if (!isRunning(child) || Date.now() > deadline) {
      await kill(child, killSignal);
      throw new Error(`${command} did not start:\n${readFileSync(logFile, 'utf8')}`);
    }
    await sleep(50);
  }
  return child;
}

function isRunning(child) {
  return child.exitCode === null && child.signalCode === null;
}

async function kill(child, signal) {
  if (!isRunning(child)) return;
  child.kill(signal);
  await once(child, 'exit');
}

/** PostgreSQL's workers leave its process group, so they are found by their parent. */
async function signalFamily(child, signal) {
  if (!isRunning(child)) return;
  child.kill(signal);
  const { stdout } = await run('ps', ['-A', '-o', 'pid=', '-o', 'ppid=']);
  for (const line of stdout.trim().split('\n')) {
    const [pid, parent] = line.trim().split(/\s+/).map(Number);
    if (parent !== child.pid) continue;
    try {
      process.kill(pid, signal);
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}
