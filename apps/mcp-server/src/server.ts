/* eslint-disable @typescript-eslint/no-deprecated -- McpServer would reject bad arguments in its own words, without our code and next step. */
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Memory } from '@zaxy/memory';
import { getPrompt } from './prompts.js';
import { trustedService, type ServerOptions, type Service } from './service.js';

/** A stateless transport needs a server for each request, and each would build its own validator. */
let jsonSchemaValidator: AjvJsonSchemaValidator | undefined;

/** Serves the revisions that open with `initialize`, up to 2025-11-25. */
export function legacyServer(service: Service): Server {
  jsonSchemaValidator ??= new AjvJsonSchemaValidator();
  const server = new Server(service.identity, { ...service.options, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, service.listTools);
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => service.callTool(params));
  server.setRequestHandler(ListPromptsRequestSchema, service.listPrompts);
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) =>
    getPrompt(params.name, (message) => new McpError(ErrorCode.InvalidParams, message)),
  );
  return server;
}

/**
 * An MCP server over a memory, for a trusted client, not yet connected to a transport. It speaks
 * the revisions up to 2025-11-25.
 */
export function createServer(memory: Memory, { version }: ServerOptions): Server {
  return legacyServer(trustedService(memory, { version }));
}
