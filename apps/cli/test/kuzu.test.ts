import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMcp } from '@zaxy/tools/cli';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it, onTestFinished } from 'vitest';

it('leaves Kuzu with a server that reads while another writes, and follows once it has gone', async () => {
  const where = { cwd: scratchDir(), env: { PROJECTION_BACKEND: 'embedded' } };
  const [reader, writer] = [await connectMcp(where), await connectMcp(where)];
  onTestFinished(() => Promise.all([reader.close(), writer.close()]));
  const decide = (server, decision) =>
    server.call('memory_append', {
      event_type: 'decision.made',
      actor: 'user',
      payload: { decision },
    });
  const state = () =>
    readFileSync(join(where.cwd, '.eventloom/projections/embedded.kuzu.state'), 'utf8');
  const ask = (query) => reader.call('memory_checkout', { query });
  const LONG = { timeout: 20_000 };

  await decide(reader, 'Use Redis for the cache');
  await expect.poll(async () => (await ask('cache')).warnings, LONG).toEqual([]);
  await sleep(500);
  const held = state();
  await decide(writer, 'Use Kafka for the queue');
  await sleep(1500);
  expect(state()).toBe(held);
  expect((await ask('Kafka')).diagnostics.source_lanes.keyword).toBe(1);

  const caughtUp = state();
  await decide(writer, 'Use Vite for the page');
  await reader.close();
  await expect.poll(state, LONG).not.toBe(caughtUp);
});
