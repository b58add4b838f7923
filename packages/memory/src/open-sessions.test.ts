import { readdirSync } from 'node:fs';
import { scratchDir } from '@zaxy/tools/testing';
import { expect, it } from 'vitest';
import { Memory } from './memory.js';

const openFiles = () => readdirSync('/dev/fd').length;

it.skipIf(process.platform === 'win32')(
  'keeps no file open for a session that is used after it fell out of the cache',
  async () => {
    const memory = new Memory({ cwd: scratchDir(), env: { PROJECTION_BACKEND: 'builtin' } });
    const session = await memory.session('early');
    await session.append({ type: 'goal.created', actor: 'user', payload: { title: 'Ship' } });
    const before = openFiles();
    await session.reproject({ reset: true });
    await session.query('ship');
    expect(openFiles()).toBeGreaterThan(before);

    for (let number = 0; number < 64; number++) await memory.session(`later-${number}`);
    expect((await session.query('ship')).items).toHaveLength(1);
    expect(openFiles()).toBe(before);
  },
);
