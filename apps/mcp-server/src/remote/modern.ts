import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { modernServer } from '../modern-server.js';
import type { Service } from '../service.js';

/**
 * Answers one request of revision 2026-07-28 that has passed the guards. No state outlives it: the
 * lists never change, so the SDK ends a subscription as soon as it has acknowledged it.
 */
export function answerModern(
  service: Service,
  request: IncomingMessage,
  response: ServerResponse,
  body: unknown,
): Promise<void> {
  const handler = createMcpHandler(() => modernServer(service), { legacy: 'reject' });
  return toNodeHandler(handler)(request, response, body);
}
