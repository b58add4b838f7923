import { Unavailable } from './install.js';
import { startNeo4j } from './neo4j.js';
import { startPgBouncer } from './pgbouncer.js';
import { startPostgres } from './postgres.js';

/** How each server is started, and the variables that carry its address. The first is required. */
export const SERVERS = {
  postgres: {
    start: startPostgres,
    variables: { url: 'ZAXY_TEST_POSTGRES_URL', caFile: 'ZAXY_TEST_POSTGRES_CA' },
  },
  neo4j: {
    start: startNeo4j,
    variables: {
      uri: 'ZAXY_TEST_NEO4J_URI',
      user: 'ZAXY_TEST_NEO4J_USER',
      password: 'ZAXY_TEST_NEO4J_PASSWORD',
      caFile: 'ZAXY_TEST_NEO4J_CA',
    },
  },
};

/** The address that the environment gives for a server, if it gives one. */
export function namedServer(name) {
  const fields = Object.entries(SERVERS[name].variables).map(([field, variable]) => [
    field,
    process.env[variable] || undefined,
  ]);
  return fields[0][1] ? Object.fromEntries(fields) : undefined;
}

/**
 * The `postgres` or `neo4j` server that this run shares, which a test must not stop.
 * When there is none: undefined, said aloud, or in CI an error.
 */
export function sharedServer(name) {
  const [variable] = Object.values(SERVERS[name].variables);
  return (
    namedServer(name) ??
    skip(name, `Run the tests with npm test, which starts it or says why not, or set ${variable}.`)
  );
}

/** A server of the caller's own, to stop, freeze and close. Missing as for `sharedServer`. */
export function ownServer(name, options) {
  return ifAvailable(name, () => SERVERS[name].start(options));
}

/** A PgBouncer in transaction mode, in front of the server at `url`. Missing as for `sharedServer`. */
export function ownPgBouncer(url, options) {
  return ifAvailable('pgbouncer', () => startPgBouncer(url, options));
}

async function ifAvailable(name, start) {
  try {
    return await start();
  } catch (error) {
    if (error instanceof Unavailable) return skip(name, error.message);
    throw error;
  }
}

function skip(name, advice) {
  if (process.env.CI === 'true') throw new Error(`CI needs a real ${name} server. ${advice}`);
  console.warn(`SKIPPED: the tests that need a ${name} server. ${advice}`);
  return undefined;
}
