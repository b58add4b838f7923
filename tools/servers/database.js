import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import pg from 'pg';
import { onTestFinished } from 'vitest';

/** Runs SQL on a connection of its own, and returns the rows of the last statement. */
export async function sql(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** A connection that stays open until the test ends. */
export async function openClient(url) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** The URL of a new, empty database on the server. It is dropped when the test ends. */
export async function scratchDatabase(server, options = '') {
  const url = new URL(server.url);
  const name = `zaxy_test_${randomBytes(6).toString('hex')}`;
  await sql(server.url, `CREATE DATABASE ${name} ${options}`);
  onTestFinished(() => sql(server.url, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`));
  url.pathname = name;
  return url.href;
}

/** The URL, for another user. */
export function asUser(url, username, password = 'plain') {
  return Object.assign(new URL(url), { username, password }).href;
}

/** A relay to a database that can cut one COMMIT: before it arrives, or before its reply does. */
export async function unreliableRelay(target) {
  const url = new URL(target);
  const [port, host] = [Number(url.port || 5432), url.hostname];
  let cut;
  const relay = createServer((client) => {
    const server = connect(port, host);
    const hangUp = () => [client, server].forEach((socket) => socket.destroy());
    for (const socket of [client, server]) socket.on('error', hangUp).on('close', hangUp);
    server.pipe(client);
    client.on('data', (bytes) => {
      if (!cut || !bytes.includes('COMMIT\0')) return void server.write(bytes);
      const { lose, done } = cut;
      cut = undefined;
      server.unpipe(client).once('close', done);
      if (lose === 'request') return hangUp();
      server.once('data', hangUp).resume().write(bytes);
    });
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
  onTestFinished(() => void relay.close());
  url.host = `127.0.0.1:${relay.address().port}`;
  return {
    url: url.href,
    /** `lose` is 'request' or 'reply'. Resolves once the connection has been cut. */
    cutNextCommit: (lose) => new Promise((done) => (cut = { lose, done })),
    refuseNewConnections: () => void relay.close(),
  };
}
