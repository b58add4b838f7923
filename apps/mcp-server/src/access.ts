import { invalidRequest, ZaxyError } from '@zaxy/eventloom';
import { isSameSecret } from '@zaxy/http-guard';
import type { Settings } from '@zaxy/memory';
import type { Tool } from './tool.js';

/** What one client may do. The default is everything, as for a client that started the server. */
export interface Access {
  /** The sessions in reach. One that ends in `*` stands for all that start with the rest. */
  namespaces?: readonly string[];
  readOnly?: boolean;
  /** It reached the server over the network. */
  isRemote?: boolean;
  /** The admin token as the client's connection gave it, in place of the `admin_token` argument. */
  adminToken?: string;
}

/** Every argument that names a session. Tools get the session, and never look at these. */
const SESSION_ARGUMENTS = ['session_id', 'namespace', 'thread'];

export function mayUse({ readOnly }: Access, { effect }: Tool): boolean {
  return !readOnly || effect === 'read';
}

/** The refusal is the same whether or not the session exists. */
export function assertInReach({ namespaces }: Access, session: string): void {
  const matches = (pattern: string): boolean =>
    pattern.endsWith('*') ? session.startsWith(pattern.slice(0, -1)) : session === pattern;
  if (!namespaces || namespaces.some(matches)) return;
  throw new ZaxyError('forbidden', 'That session is outside the scope of this connection.', {
    remediation: `Use ${namespaces.slice(0, 10).join(' or ')}.`,
  });
}

/** The session that a call is for. Undefined means the server's default. */
export function sessionOf(access: Access, args: Record<string, unknown>): string | undefined {
  const named = new Set(
    SESSION_ARGUMENTS.map((name) => args[name]).filter((value) => typeof value === 'string'),
  );
  for (const session of named) assertInReach(access, session);
  if (named.size > 1) {
    throw invalidRequest('The call names two sessions.', 'Give only one of them, as session_id.');
  }
  const { namespaces } = access;
  const session = [...named][0] ?? namespaces?.find((each) => !each.endsWith('*'));
  if (session !== undefined || !namespaces || namespaces.includes('*')) return session;
  throw invalidRequest(
    'This token has no default namespace.',
    `Give a session_id that matches ${namespaces.slice(0, 10).join(' or ')}.`,
  );
}

export function assertAllowed(
  access: Access,
  tool: Tool,
  args: Record<string, unknown>,
  settings: Settings,
): void {
  if (!mayUse(access, tool)) {
    throw new ZaxyError('forbidden', `${tool.name} writes, and this token is read-only.`, {
      remediation: 'Ask for a read-write token.',
    });
  }
  const expected = settings.get('MCP_ADMIN_TOKEN');
  if (!expected && access.isRemote && tool.isIrreversible) {
    throw new ZaxyError('forbidden', `${tool.name} is off, since this server has no admin token.`, {
      remediation: 'Set MCP_ADMIN_TOKEN on the server, or run `zaxy memory forget` there.',
    });
  }
  if (!expected || !tool.needsAdmin(args)) return;
  const given = [args.admin_token, access.adminToken].filter((each) => typeof each === 'string');
  if (given.some((token) => isSameSecret(token, expected))) return;
  throw new ZaxyError('forbidden', `This call of ${tool.name} needs the admin token.`, {
    remediation:
      'admin_token' in tool.input.shape
        ? "Give the server's MCP_ADMIN_TOKEN as admin_token."
        : 'To retire a memory without replacing it, use memory_invalidate with admin_token.',
  });
}
