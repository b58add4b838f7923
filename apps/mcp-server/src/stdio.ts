import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isObject } from '@zaxy/eventloom';
import type { Memory } from '@zaxy/memory';
import { Connection } from './connection.js';
import { lineReader } from './lines.js';
import { trustedService, type ServerOptions } from './service.js';

/** How long calls under way may take to finish once the client has closed its end. */
const DRAIN_MS = 3000;
const MAX_MESSAGE_MIB = 10;

/** The SDKs check the rest of a message's shape. */
function parseMessage(line: string): JSONRPCMessage | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) && value.jsonrpc === '2.0' ? (value as JSONRPCMessage) : undefined;
  } catch {
    // It has no id to answer, so it is passed over, as both SDKs do.
    return undefined;
  }
}

/** Serves one client. Resolves when it has gone, or on a signal to stop. */
export async function serveStdio(memory: Memory, options: ServerOptions): Promise<void> {
  const { stdin, stdout, stderr } = process;
  const unanswered = new Set<unknown>();
  const connection = new Connection(trustedService(memory, options), (message) => {
    if ('id' in message) unanswered.delete(message.id);
    return new Promise((resolve) => stdout.write(`${JSON.stringify(message)}\n`, () => resolve()));
  });

  await new Promise<void>((resolve, reject) => {
    const read = lineReader(MAX_MESSAGE_MIB << 20, {
      onLine(line) {
        const message = parseMessage(line);
        if (!message) return;
        // A subscription is answered only when it ends.
        if ('id' in message && 'method' in message && message.method !== 'subscriptions/listen')
          unanswered.add(message.id);
        connection.receive(message).catch(reject);
      },
      onTooLong() {
        stderr.write(
          `zaxy: a message is larger than ${MAX_MESSAGE_MIB} MiB, so the connection ends.\n`,
        );
        stop();
      },
    });
    function stop(): void {
      stdin.off('data', read).pause();
      resolve();
    }
    stdin.on('data', read).once('end', stop).once('close', stop).on('error', stop);
    stdout.on('error', stop);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  });
  for (let waited = 0; unanswered.size > 0 && waited < DRAIN_MS; waited += 10) await sleep(10);
  await connection.close();
}
