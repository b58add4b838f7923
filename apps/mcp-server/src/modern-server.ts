/* eslint-disable @typescript-eslint/no-deprecated -- McpServer would reject bad arguments in its own words, without our code and next step. */
import {
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio, type StdioServerHandle } from '@modelcontextprotocol/server/stdio';
import { getPrompt } from './prompts.js';
import type { Service } from './service.js';

/** Serves revision 2026-07-28. The SDK's entries for stdio and HTTP add `server/discover`. */
export function modernServer(service: Service): Server {
  const server = new Server(service.identity, service.options);
  server.setRequestHandler('tools/list', service.listTools);
  server.setRequestHandler('tools/call', ({ params }) => service.callTool(params));
  server.setRequestHandler('prompts/list', service.listPrompts);
  server.setRequestHandler('prompts/get', ({ params }) =>
    getPrompt(
      params.name,
      (message) => new ProtocolError(ProtocolErrorCode.InvalidParams, message),
    ),
  );
  return server;
}

/** Serves a client that keeps one connection. Closing the handle ends its subscriptions. */
export function connectModern(service: Service, transport: Transport): StdioServerHandle {
  return serveStdio(() => modernServer(service), { transport, legacy: 'reject' });
}
