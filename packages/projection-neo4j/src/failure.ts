import { MASK, messageOf, systemCodeOf, ZaxyError } from '@zaxy/eventloom';
import type { Neo4jSettings } from './settings.js';

function advice(code: string, message: string): string {
  if (code.includes('.Security.'))
    return 'Check NEO4J_USER (or NEO4J_USERNAME) and NEO4J_PASSWORD.';
  if (code.endsWith('.DatabaseNotFound')) return 'Check NEO4J_DATABASE.';
  if (code.startsWith('Neo.')) return "Try again. If it keeps happening, look in the server's log.";
  if (/certificate is not trusted|altnames/i.test(message)) {
    return "Point NEO4J_CA_CERT at the CA that signed the server's certificate, and use a host name that the certificate lists.";
  }
  return 'Start Neo4j, or check NEO4J_URI. The graph catches up by itself once it answers.';
}

/** The driver's error as ours. Its advice, which follows the first sentence, names options of its own. */
export function toFailure(cause: unknown, { uri, password }: Neo4jSettings): ZaxyError {
  const message = messageOf(cause);
  const reason = /(?:Caused by|Socket responded with): (.*)/s.exec(message)?.[1] ?? message;
  const text = `Neo4j at ${uri} failed: ${password ? reason.replaceAll(password, MASK) : reason}`;
  return new ZaxyError('backend_unavailable', text, {
    remediation: advice(systemCodeOf(cause) ?? '', message),
    cause: password && message.includes(password) ? undefined : cause,
  });
}
