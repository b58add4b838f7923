import { messageOf, systemCodeOf, ZaxyError, type ErrorCode } from '@zaxy/eventloom';
import pg from 'pg';

/** The server was reached, then did not answer in time. */
export class NoAnswer extends Error {}

export function invalidSettings(message: string, remediation: string): ZaxyError {
  return new ZaxyError('invalid_settings', message, { remediation });
}

/** What an error needs to say about the database that it came from. */
export interface Subject {
  location: string;
  urlName: string;
  unavailableCode: ErrorCode;
}

/** The SQLSTATE behind an error, if the server sent one. */
export function sqlStateOf(error: unknown): string | undefined {
  const cause = error instanceof ZaxyError ? error.cause : error;
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}

const POOLER_LOST_SERVER = /server conn crashed|shutting down|(?:query|transaction) timeout/;

/** Whether the connection broke, so that a new one may do better. */
export function isConnectionLost(error: unknown): boolean {
  const state = sqlStateOf(error);
  // PgBouncer gives all its errors this code, a wrong password as well as a server that it lost.
  if (state === '08P01') return POOLER_LOST_SERVER.test(messageOf(error));
  if (state) return /^(?:08|57P0[12]|25P03)/.test(state);
  if (/^E(?:CONNRESET|PIPE|TIMEDOUT)$/.test(systemCodeOf(error) ?? '')) return true;
  return /^Connection terminated unexpectedly|is not queryable$/.test(messageOf(error));
}

/** The next step for each kind of failure, matched against its code and message. */
function adviceFor(code: string, message: string, urlName: string): string {
  const advice: [RegExp, string][] = [
    [/^28.*no encryption|SSL required/, 'The server wants TLS: set ZAXY_PG_SSL=require.'],
    [
      /channel.binding/,
      'Give the user a SCRAM password and connect to a server that offers channel binding, or use channel_binding=prefer.',
    ],
    [/^28|SASL|authentication failed/, `Check the user and password in ${urlName}.`],
    [
      /unsupported startup parameter/,
      `The pooler refuses it. Take it out of ${urlName} or PGOPTIONS, and set it with ALTER ROLE.`,
    ],
    [/^3D000|no such database/, `Create the database, or correct its name in ${urlName}.`],
    [/^(?:42501|3F000)/, "Grant the user CREATE on the schema, and access to Zaxy's tables."],
    [/^25006/, `Point ${urlName} at a server that takes writes.`],
    [/^53300/, 'Lower ZAXY_PG_POOL_MAX, or raise max_connections on the server.'],
    [/^53/, 'Free disk space or memory on the server, then retry.'],
    [/^55P03/, 'Another writer holds the lock. Retry.'],
    [/^42P01/, "One of Zaxy's tables is missing. Restore the database from a backup."],
    [/does not support SSL/, 'Turn TLS on at the server, or set ZAXY_PG_SSL=disable.'],
    [
      /CERT|certificate/,
      "Set ZAXY_PG_CA to the server's CA, and use a host name that the certificate lists.",
    ],
  ];
  const found = advice.find(([pattern]) => pattern.test(`${code} ${message}`));
  return found?.[1] ?? `Check that the server is running and that ${urlName} names it.`;
}

/** The driver's errors hold no password, and `location` holds none. */
export function explain(error: unknown, subject: Subject): ZaxyError {
  if (error instanceof ZaxyError) return error;
  const code = systemCodeOf(error) ?? '';
  // A host with several addresses fails with an empty message.
  const message = messageOf(error) || code;
  return new ZaxyError(
    code === '55P03' ? 'lock_timeout' : subject.unavailableCode,
    `PostgreSQL at ${subject.location}: ${message}`,
    { remediation: adviceFor(code, message, subject.urlName), cause: error },
  );
}

export function explainUnknownOutcome(error: unknown, subject: Subject): ZaxyError {
  const { message, remediation } = explain(error, subject);
  return new ZaxyError(
    subject.unavailableCode,
    `${message}. The server did not confirm the commit, so the write may or may not be stored.`,
    {
      remediation: `${remediation} Then check whether the write was stored before you repeat it.`,
      cause: error,
    },
  );
}
