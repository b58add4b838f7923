import type { Risk } from '@zaxy/eventloom';
import type { Settings } from '../settings/settings.js';

/** What images, tutorials and sample files ship with. */
const DEFAULT_PASSWORD =
  /^(?:postgres|neo4j|zaxy|admin|root|test|example|default|secret|token|(?:test|my|mysecret)?password\d{0,3}|change[-_]?(?:me|it)|123456\d*)$/i;
const SHORT_TOKEN_LENGTH = 24;

const error = (message: string, fix: string): Risk => ({ status: 'error', message, fix });
const warning = (message: string, fix: string): Risk => ({ status: 'warning', message, fix });

export const isDefaultPassword = (password: string): boolean => DEFAULT_PASSWORD.test(password);

/** Of the tokens that are settings. A remote server also refuses to start with no bearer token. */
export function* accessTokenRisks({ get }: Settings): Generator<Risk> {
  const fix = (name: string): string =>
    `Set ${name} or ${name}_FILE to a random token, such as the output of \`openssl rand -hex 32\`.`;
  const admin = get('MCP_ADMIN_TOKEN');
  if (!admin) yield error('MCP_ADMIN_TOKEN is not set.', fix('MCP_ADMIN_TOKEN'));
  else if (admin === get('MCP_REMOTE_AUTH_TOKEN')) {
    yield error(
      'MCP_ADMIN_TOKEN is the same as MCP_REMOTE_AUTH_TOKEN, so every client has admin rights.',
      fix('MCP_ADMIN_TOKEN'),
    );
  }
  for (const name of ['MCP_ADMIN_TOKEN', 'MCP_REMOTE_AUTH_TOKEN']) {
    const token = get(name);
    if (!token || token.length >= SHORT_TOKEN_LENGTH) continue;
    yield isDefaultPassword(token)
      ? error(`${name} is a default password.`, fix(name))
      : warning(`${name} is shorter than ${SHORT_TOKEN_LENGTH} characters.`, fix(name));
  }
}
