import { sha256 } from '@zaxy/eventloom';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ChainDraft, EMPTY_CHAIN } from './draft.js';
import { fingerprint, newKey, successionOf } from './key.js';
import { readManifest, signed } from './manifest.js';
import { recordHash, withdrawn } from './record.js';
import { isRefusal } from './refusal.js';
import { changedChunks, verifyChain } from './verify.js';

const OPTIONS = { seed: 17, numRuns: 60 };

const toRecord = (text, at) => ({
  hash: recordHash(String(at)),
  content: { type: 'note.added', actor: 'user', recorded_at: '2026-01-01', payload: { text } },
});

/** A chain that grows, and a reader that follows it. */
function newChain() {
  const files = new Map();
  const chain = { state: EMPTY_CHAIN, files, known: [] };
  const read = (places) => new Map(places.map((at) => [at, files.get(at)]));
  return Object.assign(chain, {
    async change(records, revise = (record) => record) {
      const draft = new ChainDraft(chain.state, (places) => Promise.resolve(read(places)));
      await draft.revise(revise);
      await draft.append(records);
      chain.state = draft.finish();
      for (const [at, chunk] of draft.changed) files.set(at, chunk);
    },
    follow: () =>
      (chain.known = verifyChain(
        chain.state,
        read(changedChunks(chain.state, chain.known)),
        chain.known,
      )),
  });
}

const text = fc
  .tuple(fc.string({ unit: 'grapheme' }), fc.constantFrom(0, 0, 100_000))
  .map(([start, size]) => start + ' '.repeat(size));

it('verifies after any appends and erasures, however seldom it is read', async () => {
  const step = fc.record({
    texts: fc.array(text, { maxLength: 5 }),
    erase: fc.nat(12),
    isRead: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
    const chain = newChain();
    for (const { texts, erase, isRead } of steps) {
      const eventHash = String(erase);
      await chain.change(
        texts.map((each, at) => toRecord(each, chain.state.count + at)),
        (record) =>
          record.hash === recordHash(eventHash)
            ? withdrawn(record, 'erased', { eventHash })
            : record,
      );
      if (isRead) chain.follow();
    }
    expect(chain.follow().at(-1)?.[1] ?? 0).toBe(steps.flatMap(({ texts }) => texts).length);
    expect(chain.state.chunks).toEqual([...chain.files.values()].map((chunk) => sha256(chunk)));
  });
  await fc.assert(property, OPTIONS);
});

it('refuses a chain in which any record that was read has changed', async () => {
  const property = fc.asyncProperty(
    fc.array(text, { minLength: 1, maxLength: 8 }),
    fc.nat(),
    async (texts, pick) => {
      const [first, second] = [newChain(), newChain()];
      await first.change(texts.map(toRecord));
      await second.change([...texts.with(pick % texts.length, 'rewritten'), 'more'].map(toRecord));
      second.known = first.follow();
      expect(second.follow).toThrow(/rewritten/);
    },
  );
  await fc.assert(property, OPTIONS);
});

const emptyManifest = (key) => ({
  ...EMPTY_CHAIN,
  zaxy_replica: 1,
  channel: 'c',
  public_key: key.x,
  author: { name: 'A', email: '' },
  all: false,
  version: 1,
});

it('answers any manifest or record with a refusal, and never with another error', () => {
  const key = newKey();
  const good = emptyManifest(key);
  const odd = fc.oneof(
    fc.jsonValue(),
    fc.constant({ valueOf: 1, toString: 1 }),
    fc.constant([{ toString: 1 }]),
  );
  const fields = [
    ...Object.keys(good),
    'succeeds',
    'hash',
    'content',
    'ends',
    'requests',
    'withdrawn',
  ];
  const property = fc.property(fc.constantFrom(...fields), odd, (field, value) => {
    const chunk = Buffer.from(`${JSON.stringify({ ...toRecord('x', 0), [field]: value })}\n`);
    for (const read of [
      () =>
        readManifest(
          Buffer.from(signed({ ...good, [field]: value }, key)),
          fingerprint(key.x),
          'c',
        ),
      () => verifyChain({ ...good, chunks: [''] }, new Map([[0, chunk]]), []),
    ]) {
      try {
        read();
      } catch (error) {
        expect(isRefusal(error), String(error)).toBe(true);
      }
    }
  });
  fc.assert(property, { ...OPTIONS, numRuns: 600 });
});

it('lets a replica stand for another only with that one’s signature', () => {
  const [former, key, stranger] = [newKey(), newKey(), newKey()];
  const id = fingerprint(key.x);
  const manifest = emptyManifest(key);
  const read = (succession) =>
    readManifest(Buffer.from(signed({ ...manifest, succeeds: [succession] }, key)), id, 'c');
  expect(read(successionOf(former, id)).succeeds).toHaveLength(1);
  expect(() => read({ ...successionOf(stranger, id), public_key: former.x })).toThrow(/succeed/);
  expect(() => read(successionOf(former, fingerprint(stranger.x)))).toThrow(/succeed/);
});
