import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileLog } from '@zaxy/eventloom';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { openSession } from '../../test/workspace.js';
import { containing } from './text-match.js';

const seqs = (items) => items.map(({ seq }) => seq);
const names = (items) => items.map(({ entity_name: name }) => name);
const setClock = (time) => vi.useFakeTimers({ toFake: ['Date'], now: new Date(time) });
afterEach(() => vi.useRealTimers());

describe('containing', () => {
  it.each([
    ['straße', 'Die STRASSE'],
    ['οδος', 'ΟΔΟΣΤΡΩΜΑ'],
    ['cafe noir', 'Café\n  Noir'],
    ['a.*(b', 'xA.*(B'],
  ])('finds %s in %j', (wanted, text) => expect(containing(wanted)(text)).toBe(true));

  it('reads no pattern into the text', () => expect(containing('a.c')('abc')).toBe(false));

  it('finds any text in its own upper case', () => {
    const text = fc.string({ unit: 'grapheme-ascii', minLength: 1 }).filter((each) => each.trim());
    fc.assert(
      fc.property(text, (each) => containing(each)(`é ${each.toUpperCase()} x`)),
      { seed: 8 },
    );
  });
});

describe('log', () => {
  it('pages through every match once, newest first', async () => {
    const { session, say, decide } = await openSession();
    const expected = [];
    for (let n = 1; n <= 40; n++) {
      if (n % 7 === 0) expected.unshift((await decide(`Choice ${n}`)).seq);
      else await say(`turn ${n}`);
    }
    const found = [];
    for (let beforeSeq; beforeSeq !== null;) {
      const page = await session.log({ type: 'decision.*', limit: 2, beforeSeq });
      found.push(...seqs(page.entries));
      beforeSeq = page.next_before_seq;
    }
    expect(found).toEqual(expected);
    expect(await session.log({ afterSeq: 38 })).toMatchObject({
      entries: [{ seq: 40 }, { seq: 39 }],
      head_seq: 40,
      next_before_seq: null,
    });
  });

  it('filters by actor, time and text', async () => {
    const { session, decide } = await openSession();
    setClock('2026-03-01T10:00:00Z');
    await decide('Use Redis', { rationale: ['it is FAST'] }, 'ana');
    setClock('2026-03-02T10:00:00Z');
    await decide('Use Kafka', {}, 'bo');
    const matching = async (filter) => seqs((await session.log(filter)).entries);
    expect(await matching({ actor: 'Bo' })).toEqual([2]);
    expect(await matching({ text: 'is fast' })).toEqual([1]);
    expect(await matching({ until: '2026-03-01' })).toEqual([1]);
    expect(await matching({ since: '2026-03-02' })).toEqual([2]);
    expect(await matching({ type: 'decisio' })).toEqual([]);
    await expect(matching({ since: 'soon' })).rejects.toMatchObject({ code: 'invalid_request' });
  });
});

describe('show', () => {
  it('gives the turns of the same conversation only', async () => {
    const { session, say } = await openSession();
    await say('first', { conversation: 'chat' });
    await say('elsewhere', { conversation: 'other' });
    const { citation } = await say('second', { conversation: 'chat' });
    await say('elsewhere again', { conversation: 'other' });
    await say('third', { conversation: 'chat' });
    expect(await session.show(citation)).toMatchObject({
      seal: 'intact',
      before: [{ text: 'first' }],
      after: [{ text: 'third' }],
    });
  });

  it('tells an edited line, and refuses an unknown citation', async () => {
    const { session, say, cwd } = await openSession();
    const { citation } = await say('pay 100');
    const path = join(cwd, '.eventloom/shop.jsonl');
    writeFileSync(path, readFileSync(path, 'utf8').replace('pay 100', 'pay 900'));
    expect(await session.show(citation)).toMatchObject({ seal: 'broken', integrity_ok: false });
    await expect(session.show('e9')).rejects.toMatchObject({ code: 'not_found' });
  });
});

describe('blame', () => {
  it('follows a decision through its replacements, from either end', async () => {
    const { session, decide } = await openSession();
    await decide('Use Redis', {}, 'ana');
    await decide('Use Kafka');
    const second = await decide('Use Valkey', { supersedes: 'use redis' }, 'bo');
    await session.invalidate({ citation: second.citation, actor: 'cy' });
    for (const name of ['Use Redis', 'valkey', second.citation]) {
      expect((await session.blame(name)).versions).toMatchObject([
        { seq: 1, actor: 'ana', status: 'superseded', ended_by: { seq: 3, actor: 'bo' } },
        { seq: 3, actor: 'bo', status: 'invalidated', ended_by: { seq: 4, actor: 'cy' } },
      ]);
    }
    await expect(session.blame('Use Mongo')).rejects.toMatchObject({ code: 'not_found' });
  });

  it('finds a preference by its key', async () => {
    const { session, append } = await openSession();
    for (const value of ['vim', 'helix'])
      await append('user.preference_changed', { key: 'editor', value });
    await append('user.preference_changed', { key: 'editor theme', value: 'dark' });
    const { versions } = await session.blame('editor');
    expect(versions.map(({ status }) => status)).toEqual(['superseded', 'current']);
  });
});

describe('diff and refs', () => {
  async function threeDays() {
    const opened = await openSession();
    const { session, decide } = opened;
    setClock('2026-03-01T10:00:00Z');
    await decide('Use Redis');
    await decide('Use Kafka');
    await decide('Freeze deploys', { valid_to: '2026-03-02T09:00:00Z' });
    await session.setRef('v1');
    setClock('2026-03-02T10:00:00Z');
    await decide('Use Valkey', { supersedes: 'Use Redis' });
    await session.invalidate({ entityName: 'Use Kafka' });
    await decide('Use NATS');
    setClock('2026-03-03T10:00:00Z');
    await session.invalidate({ entityName: 'Use NATS' });
    return opened;
  }

  it.each([
    { fromSeq: 5, toSeq: 7 },
    { from: '2026-03-01', to: '2026-03-02' },
    { from: 'e4', to: '7' },
  ])('says what %j did to the facts', async (range) => {
    const { added, facts } = await (await threeDays()).session.diff(range);
    expect(seqs(added)).toEqual([5, 6, 7]);
    expect(facts.added).toMatchObject([{ entity_name: 'Use NATS', status: 'current' }]);
    expect(facts.changed).toMatchObject([{ before: { seq: 1 }, after: { seq: 5 } }]);
    expect(names(facts.retired)).toEqual(['Use Kafka', 'Freeze deploys']);
  });

  it('reads refs, moves them, and refuses what is unclear', async () => {
    const { session } = await threeDays();
    expect(await session.diff({ from: 'v1' })).toMatchObject({ from_seq: 4, to_seq: 8 });
    await session.setRef('v1', { target: '2026-03-02' });
    expect(await session.refs()).toMatchObject([{ name: 'refs/tags/v1', target_seq: 7 }]);
    await expect(session.diff({ from: 'v2' })).rejects.toMatchObject({ code: 'not_found' });
    await expect(session.diff({ fromSeq: 3, toSeq: 2 })).rejects.toThrow('ends before');
    for (const name of ['HEAD', '12', 'e12', '2026-03-01', 'a b', '../x', ''])
      await expect(session.setRef(name)).rejects.toMatchObject({ code: 'invalid_request' });
  });

  it("reads the Python tool's refs for this session", async () => {
    const { session, decide, cwd } = await openSession();
    const { seq, hash } = await decide('Use Redis');
    await new FileLog(join(cwd, '.eventloom'), '__refs__').append(
      ['shop', 'other'].map((id) => ({
        type: 'memory.ref.updated',
        actor: 'zaxy',
        payload: { name: `refs/heads/${id}`, session_id: id, target_seq: seq, target_hash: hash },
      })),
    );
    expect(await session.refs()).toMatchObject([{ name: 'refs/heads/shop' }]);
    expect(await session.diff({ to: 'shop' })).toMatchObject({ to_seq: 1 });
  });
});
