import { verifyLog } from '@zaxy/eventloom';
import { describeEventLog } from '@zaxy/eventloom/conformance';
import { scratchDatabase, sql, unreliableRelay } from '@zaxy/tools/postgres';
import { freePort, sharedServer } from '@zaxy/tools/servers';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createLogRepository } from './index.js';

const server = sharedServer('postgres');
const note = (text) => ({ type: 'note.taken', actor: 'a', payload: { text } });

function open(url, session = 'main', settings = {}) {
  const repository = createLogRepository({ url, setting: (name) => settings[name] });
  onTestFinished(() => repository.close());
  return repository.open(session);
}

async function readAll(log, field = (event) => event.payload.text) {
  const values = [];
  for await (const event of log.read()) values.push(field(event));
  return values;
}

describe.skipIf(!server)('the log on PostgreSQL', () => {
  describeEventLog('PostgreSQL', async () => {
    const url = await scratchDatabase(server);
    return () => createLogRepository({ url, setting: () => undefined });
  });

  it('tries a write without storing one, and fails where the database is read-only', async () => {
    const url = await scratchDatabase(server);
    await open(url).append([note('one')]);
    await open(url).tryWriting();
    expect(await readAll(open(url))).toEqual(['one']);
    const name = new URL(url).pathname.slice(1);
    await sql(url, `ALTER DATABASE "${name}" SET default_transaction_read_only = on`);
    await expect(open(url).tryWriting()).rejects.toThrow(/read-only/);
  });

  it("keeps another writer's spelling of a line", async () => {
    const url = await scratchDatabase(server);
    const [{ line }] = await open(url).append([note('é')]);
    const respelt = `${line.replace('"é"', '"\\u00e9", "n":\t1.0, "s": "\\ud800\\u0000"')} `;
    await open(url, 'copy').appendSealed([respelt]);
    expect(await readAll(open(url, 'copy'), (event) => event.line)).toEqual([respelt]);
  });

  it('writes and reads more than fits in one statement', async () => {
    const log = open(await scratchDatabase(server));
    const texts = Array.from({ length: 12 }, (_, n) => `${n} `.repeat(300_000));
    await log.append(texts.map(note));
    expect((await readAll(log)).join() === texts.join()).toBe(true);
  });

  it('gives each of many callers its own events', async () => {
    const log = open(await scratchDatabase(server));
    const batches = Array.from({ length: 50 }, (_, n) => [`${n}a`, `${n}b`].slice(n % 2));
    const replies = await Promise.all(batches.map((texts) => log.append(texts.map(note))));
    expect(replies.map((events) => events.map(({ payload }) => payload.text))).toEqual(batches);
  });

  it.each(['request', 'reply'])(
    'stores a write once when its commit loses the %s',
    async (lose) => {
      const relay = await unreliableRelay(await scratchDatabase(server));
      const log = open(relay.url);
      await log.append([note('first')]);

      let cut = relay.cutNextCommit(lose);
      const [event] = await log.append([note('second')]);
      await cut;
      cut = relay.cutNextCommit(lose);
      await log.erase({ actor: 'a', targets: [{ seq: 1 }] });
      await cut;

      expect(event.seq).toBe(2);
      expect(await readAll(log)).toEqual([undefined, 'second', undefined]);
      expect(await verifyLog(log)).toMatchObject({ ok: true });
    },
  );

  it("does not take another host's identical event for its own lost one", async () => {
    const url = await scratchDatabase(server);
    const relay = await unreliableRelay(url);
    const log = open(relay.url);
    const [first] = await open(url, 'other').append([note('warm')]);
    await log.head();
    vi.spyOn(Date, 'now').mockReturnValue(Date.parse(first.timestamp));
    onTestFinished(() => vi.restoreAllMocks());
    const rival = open(url);
    await rival.head();

    const overtaking = relay.cutNextCommit('request').then(() => rival.append([note('yes')]));
    await Promise.all([log.append([note('yes')]), overtaking]);
    expect(await readAll(log)).toEqual(['yes', 'yes']);
  });

  it('says so when it cannot learn what became of a commit', async () => {
    const relay = await unreliableRelay(await scratchDatabase(server));
    const log = open(relay.url, 'main', { ZAXY_PG_CONNECT_TIMEOUT_MS: '2000' });
    await log.head();
    relay.refuseNewConnections();
    void relay.cutNextCommit('reply');
    await expect(log.append([note('a')])).rejects.toThrow('may or may not be stored');
  });

  it('notices rows that were changed or removed', async () => {
    const url = await scratchDatabase(server);
    const log = open(url);
    await log.append(['a', 'b', 'c', 'd'].map(note));
    const changes = [
      [4, `UPDATE zaxy_log SET line = 'junk' WHERE seq = 4`],
      [3, `UPDATE zaxy_log SET line = replace(line, '"c"', '"x"')`],
      [1, 'DELETE FROM zaxy_log WHERE seq = 1'],
    ];
    for (const [seq, change] of changes) {
      await sql(url, change);
      expect(await verifyLog(log)).toMatchObject({ ok: false, broken_at_seq: seq });
    }
    await expect(log.append([note('e')])).rejects.toMatchObject({ code: 'log_damaged' });
  });
});

it('opens without a server, and fails each call with the reason', async () => {
  const down = open(`postgres://app:hunter2@127.0.0.1:${await freePort()}/zaxy`);
  expect(down.location).not.toContain('hunter2');
  for (const call of [() => down.append([note('a')]), () => down.head(), () => readAll(down)]) {
    await expect(call()).rejects.toMatchObject({
      code: 'log_unavailable',
      message: expect.stringContaining('ECONNREFUSED'),
    });
  }
  await expect(open('nonsense').head()).rejects.toMatchObject({ code: 'invalid_settings' });
});
