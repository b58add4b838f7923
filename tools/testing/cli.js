import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { repositoryRoot } from './index.js';

/** The built CLI of this checkout. Each helper takes `bin` to run an installed one instead. */
export const BUILT_CLI = join(repositoryRoot, 'apps/cli/bin/zaxy.js');

/** Node reads extra certificates at every start, which would double a command's time. */
const environment = (env) => ({ ...process.env, NODE_EXTRA_CA_CERTS: '', ...env });

/** Permissions bind root only once it has given up this capability. */
const UNPRIVILEGED = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

export function spawnCli(args, { cwd, env, bin = BUILT_CLI, unprivileged = false }) {
  const [program, ...rest] = [...(unprivileged ? UNPRIVILEGED : []), process.execPath, bin];
  return spawn(program, [...rest, ...args], { cwd, env: environment(env) });
}

/** Runs `zaxy` to its end. */
export async function runCli(args, { input = '', ...options }) {
  const child = spawnCli(args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  // A command may end without reading its input.
  child.stdin.on('error', () => {}).end(input);
  const [code] = await once(child, 'close');
  return { code, ...output };
}

/** Runs `zaxy … --json`, which must succeed, and parses what it prints. */
export async function cliJson(args, options) {
  const { code, stdout, stderr } = await runCli([...args, '--json'], options);
  if (code !== 0) throw new Error(`zaxy ${args.join(' ')} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** The revision of MCP that has no handshake. Only the SDK's second line speaks it. */
export const MODERN = '2026-07-28';
const IDENTITY = { name: 'zaxy-test', version: '0' };

/** A client that speaks only `revision`, or any that it can agree on if that is `auto`. */
export async function modernClient(revision = MODERN) {
  const sdk = await import('@modelcontextprotocol/client');
  const mode = revision === 'auto' ? revision : { pin: revision };
  return new sdk.Client(IDENTITY, { versionNegotiation: { mode } });
}

/** A client and its transport's class: the first SDK's, or with a `revision`, the second's. */
export async function stdioSdk(revision) {
  if (!revision) return { client: new Client(IDENTITY), Transport: StdioClientTransport };
  const sdk = await import('@modelcontextprotocol/client/stdio');
  return { client: await modernClient(revision), Transport: sdk.StdioClientTransport };
}

/**
 * The SDK's client on a new `zaxy serve`, or on the `entry` of a client's settings. `call` gives a
 * tool's JSON, or throws its error. With a `revision`, it is a `modernClient`.
 */
export async function connectMcp({ cwd, env, args = [], bin = BUILT_CLI, entry, revision }) {
  const { client, Transport } = await stdioSdk(revision);
  const transport = new Transport({
    ...(entry ?? { command: process.execPath, args: [bin, 'serve', ...args] }),
    cwd,
    env: environment({ ...env, ...entry?.env }),
    stderr: 'ignore',
  });
  await client.connect(transport);
  const call = async (name, toolArguments = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: toolArguments });
    const result = JSON.parse(content[0].text);
    if (isError) throw Object.assign(new Error(result.error.message), result.error);
    return result;
  };
  return { client, call, pid: transport.pid, close: () => client.close() };
}
