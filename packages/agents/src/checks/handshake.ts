import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { isObject, messageOf, ZaxyError, type JsonObject } from '@zaxy/eventloom';
import { withDeadline } from '@zaxy/workspace';
import { PROJECT_VARIABLES } from '../base/project-variables.js';

const DEADLINE_MS = 20_000;
const KEPT_STDERR = 600;

function failed(reason: string): ZaxyError {
  return new ZaxyError('invalid_settings', `The MCP server did not start: ${reason}`, {
    remediation: 'Run `zaxy serve` to see why, then `zaxy init`.',
  });
}

/** Starts a server as a client would, and returns how many tools it lists. */
export async function handshake([command = '', ...args]: string[], cwd: string): Promise<number> {
  const env = { ...process.env };
  for (const name of Object.values(PROJECT_VARIABLES)) env[name] = cwd;
  const server = spawn(command, args, { cwd, env, windowsHide: true });
  let stderr = '';
  server.stderr.on(
    'data',
    (text: Buffer) => (stderr = (stderr + String(text)).slice(-KEPT_STDERR)),
  );
  server.stdin.on('error', (error) => (stderr += messageOf(error)));
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const send = (message: object): boolean =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const request = async (id: number, method: string, params: object): Promise<JsonObject> => {
    send({ id, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value) as JsonObject;
      if (reply.id === id && isObject(reply.result)) return reply.result;
      if (reply.id === id) throw failed(JSON.stringify(reply.error));
    }
    throw failed(stderr.trim() || 'it ended without a reply.');
  };
  const talk = async (): Promise<number> => {
    await once(server, 'spawn');
    const clientInfo = { name: 'zaxy-doctor', version: '1' };
    await request(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    send({ method: 'notifications/initialized' });
    const { tools } = await request(2, 'tools/list', {});
    return Array.isArray(tools) ? tools.length : 0;
  };
  try {
    return await withDeadline(talk(), DEADLINE_MS, () => failed('it did not answer in time.'));
  } finally {
    server.kill();
  }
}
