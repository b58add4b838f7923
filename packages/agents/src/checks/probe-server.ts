import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isObject, messageOf, type ErrorBody, type JsonObject } from '@zaxy/eventloom';
import { withDeadline } from '@zaxy/workspace';
import { PROBE, PROBE_VARIABLE, type Reached } from '../base/probe.js';
import { DEADLINE_MS, lastWords } from './probing.js';

const CLOSING_MS = 2000;
const CHECKOUT = { name: 'memory_checkout', arguments: { query: 'What was decided here?' } };

export interface ServerAnswer {
  tools: number;
  /** Undefined if the server is too old to say, or did not start. */
  reached?: Reached;
  /** The message completes "The server …". */
  fault?: { message: string; remediation?: string };
}

function faultOf({ isError, content }: JsonObject): ServerAnswer['fault'] {
  if (!isError) return undefined;
  const [{ text }] = content as [{ text: string }];
  const { message, remediation } = (JSON.parse(text) as { error: ErrorBody }).error;
  return { message: `gave no checkout: ${message}`, remediation };
}

/** Starts a server and talks to it as a client does. */
export async function probeServer(
  [command = '', ...args]: string[],
  { cwd, env }: { cwd: string; env: NodeJS.ProcessEnv },
): Promise<ServerAnswer> {
  const server = spawn(command, args, {
    cwd,
    env: { ...env, [PROBE_VARIABLE]: '1' },
    windowsHide: true,
  });
  const closed = new Promise((settle) => server.once('close', settle));
  const answer: ServerAnswer = { tools: 0 };
  let stderr = '';
  server.stderr.on('data', (text: Buffer) => (stderr = (stderr + String(text)).slice(-4096)));
  // The server has ended, and its own words say why.
  server.stdin.on('error', () => undefined);
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object): boolean =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = async (id: number, method: string, params: object): Promise<JsonObject> => {
    send({ id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value) as JsonObject;
      if (reply.method === PROBE) answer.reached = reply.params as unknown as Reached;
      if (reply.id === id && isObject(reply.result)) return reply.result;
      if (reply.id === id) throw new Error(JSON.stringify(reply.error));
    }
    await closed;
    throw new Error(lastWords(stderr) || 'it ended without a reply.');
  };
  const talk = async (): Promise<void> => {
    await once(server, 'spawn');
    const clientInfo = { name: 'zaxy-doctor', version: '1' };
    await request(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    send({ method: 'notifications/initialized' });
    const { tools } = await request(2, 'tools/list', {});
    answer.tools = Array.isArray(tools) ? tools.length : 0;
    if (answer.reached) answer.fault = faultOf(await request(3, 'tools/call', CHECKOUT));
  };
  const late = (): Error => new Error('it did not answer in time.');
  await withDeadline(talk(), DEADLINE_MS, late).catch((error: unknown) => {
    answer.fault = { message: `fails: ${messageOf(error)}` };
  });
  server.stdin.end();
  await withDeadline(closed, CLOSING_MS, late).catch(() => server.kill());
  return answer;
}
