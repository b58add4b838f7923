// Which SDK a message is for. The second SDK can tell too, but only once it has been loaded.
import type { IncomingHttpHeaders } from 'node:http';
import { isObject } from '@zaxy/eventloom';

/** The protocol's words: legacy clients open with `initialize`, and modern ones have no handshake. */
export type Era = 'legacy' | 'modern';

/** Revisions are dates, so they sort as text. */
const FIRST_MODERN_REVISION = '2026-07-28';
const REVISION_KEY = 'io.modelcontextprotocol/protocolVersion';

function isHandshake(message: unknown): boolean {
  return isObject(message) && message.method === 'initialize';
}

function revisionOf(message: unknown): unknown {
  const params = isObject(message) ? message.params : undefined;
  return isObject(params) && isObject(params._meta) ? params._meta[REVISION_KEY] : undefined;
}

/** Undefined when the message does not say, as with most after a handshake. */
export function eraOf(message: unknown): Era | undefined {
  if (isHandshake(message)) return 'legacy';
  return revisionOf(message) === undefined ? undefined : 'modern';
}

/** A modern header on a body that lacks its revision gets the modern refusal, which says so. */
export function isModernRequest(headers: IncomingHttpHeaders, body: unknown): boolean {
  const stated = headers['mcp-protocol-version']?.toString() ?? '';
  const era = eraOf(body);
  return era ? era === 'modern' : stated >= FIRST_MODERN_REVISION;
}
