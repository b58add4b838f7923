import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Memory } from '@zaxy/memory';
import { createServer, type ServerOptions } from './server.js';

/** How long calls under way may take to finish once the client has closed its end. */
const DRAIN_MS = 3000;

/** Serves one client. Resolves when it has gone, or on a signal to stop. */
export async function serveStdio(memory: Memory, options: ServerOptions): Promise<void> {
  const transport = new StdioServerTransport();
  const unanswered = new Set<unknown>();
  const send = transport.send.bind(transport);
  transport.send = (message: JSONRPCMessage) => {
    if ('id' in message) unanswered.delete(message.id);
    return send(message);
  };
  // A message past the SDK's limit of 10 MiB ends the connection, which must not pass in silence.
  transport.onerror = ({ message }) => {
    if (message.includes('maximum size'))
      process.stderr.write('zaxy: a message is larger than 10 MiB, so the connection ends.\n');
  };
  transport.onmessage = (message) => {
    if ('id' in message && 'method' in message) unanswered.add(message.id);
  };

  const gone = new Promise<void>((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.on('error', () => resolve());
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
    transport.onclose = resolve;
  });
  const server = createServer(memory, options);
  await server.connect(transport);
  await gone;
  for (let waited = 0; unanswered.size > 0 && waited < DRAIN_MS; waited += 10) {
    await new Promise((resume) => setTimeout(resume, 10));
  }
  await server.close();
}
