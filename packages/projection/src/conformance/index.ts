import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import type { Ledger } from '../ledger/ledger.js';
import { nameKey, toEntity } from '../model.js';
import { lagOf } from '../store/catch-up.js';
import { changesFor } from '../store/changes.js';
import type { ProjectionStore, Scope } from '../store/contract.js';
import { checkRandomHistory } from './histories.js';
import { day, draft, edge, TestSession } from './session.js';

export { day, draft, edge, TestSession };

/** Makes a store for one test. Its backend may hold other scopes. Most stores ignore `ledgerFor`. */
export type StoreFactory = (context: {
  ledgerFor: (scope: Scope) => Ledger;
}) => ProjectionStore | Promise<ProjectionStore>;

const NOW = { at: day(100), limit: 10 };
const idOf = (type: string, name: string): string => toEntity({ type, name }).id;
const decide = (decision: string, onDay = 0, more = {}): ReturnType<typeof draft> =>
  draft('decision.made', { decision, ...more }, onDay);
const direction = (angle: number): Float32Array =>
  Float32Array.of(Math.cos(angle), Math.sin(angle), 0, 0);

/** The behaviour that every `ProjectionStore` must show. Call it from a vitest file. */
export function describeProjectionStore(name: string, create: StoreFactory): void {
  describe(`ProjectionStore contract: ${name}`, () => {
    let store: ProjectionStore;
    let session: TestSession;
    let other: TestSession;
    let scope: Scope;

    beforeEach(async () => {
      [session, other] = [await TestSession.create(), await TestSession.create()];
      scope = session.scope;
      store = await create({ ledgerFor: ({ id }) => (id === scope.id ? session : other).ledger });
      await store.setUp();
    });
    afterEach(async () => {
      await store.close();
      session.remove();
      other.remove();
    });

    const project = async (...drafts: ReturnType<typeof draft>[]): Promise<void> => {
      await session.record(...drafts);
      await session.project(store);
    };
    const keyword = async (terms: string[], search = NOW, where = scope): Promise<string[]> =>
      (await store.searchKeyword(where, { ...search, terms })).map(({ fact }) => fact.entity.name);

    it('starts empty, and can be set up again', async () => {
      await store.setUp();
      expect(await store.status(scope)).toEqual({
        cursor: null,
        events: 0,
        facts: 0,
        relations: 0,
        missingLinks: 0,
        vectors: [],
      });
      expect(await store.findExact(scope, { ...NOW, nameKeys: [nameKey('a')] })).toEqual([]);
      expect(await keyword(['a'])).toEqual([]);
      expect(
        await store.searchVector(scope, { ...NOW, model: 'none', vector: direction(0) }),
      ).toEqual([]);
      expect(await store.traverse(scope, { ...NOW, start: [idOf('a', 'b')], depth: 2 })).toEqual(
        [],
      );
      expect(await store.history(scope, idOf('a', 'b'))).toEqual([]);
    });

    it('returns a fact whole, with its citation, and reports where it stands', async () => {
      await project(
        draft('task.proposed', { taskId: 'T-1', summary: 'Ship it', goalTitle: 'Launch' }, 3),
      );
      await project(draft('transcript.turn', { role: 'user', content: 'hello' }));
      const [event, head] = await session.log.get([{ seq: 2 }, { seq: 3 }]);
      expect(await store.findExact(scope, { ...NOW, nameKeys: [nameKey('t-1')] })).toEqual([
        {
          seq: 2,
          citation: `eventloom://shared-name/events/2#${event?.hash.slice(0, 12) ?? ''}`,
          entity: { id: idOf('task', 'T-1'), type: 'task', name: 'T-1' },
          summary: 'T-1 — Ship it; goalTitle: Launch',
          properties: { status: 'open' },
          validFrom: day(3),
          validTo: null,
          supersededBy: null,
        },
      ]);
      expect(await store.status(scope)).toMatchObject({
        cursor: { seq: 3, hash: head?.hash },
        events: 3,
        facts: 1,
        relations: 2,
        missingLinks: 0,
      });
      expect(await store.findExact(scope, { ...NOW, nameKeys: [] })).toEqual([]);
      expect(await keyword([])).toEqual([]);
      expect(await store.traverse(scope, { ...NOW, start: [], depth: 1 })).toEqual([]);
    });

    it('takes no write for an activity record', async () => {
      await project(decide('a'));
      await project(draft('memory.checkout.completed', { query: 'a' }));
      expect(await store.cursor(scope)).toMatchObject({ seq: 2 });
      await session.record(decide('b'));
      expect(lagOf(await store.cursor(scope), session.ledger)).toBe(2);
      await session.project(store);
      expect(await store.status(scope)).toMatchObject({ events: 4, missingLinks: 0 });
    });

    it('applies a batch only at its cursor, also when two catch up at once', async () => {
      await session.record(...Array.from({ length: 30 }, (_, n) => decide(`d${n % 7}`, n)));
      await Promise.all([session.project(store, 4), session.project(store, 7)]);
      const before = await store.status(scope);
      expect(before).toMatchObject({ events: 31, facts: 30, relations: 30, missingLinks: 0 });
      const elsewhere = { seq: 5, hash: 'f'.repeat(64), epoch: before.cursor?.epoch ?? '' };
      for (const after of [null, elsewhere]) {
        expect(
          await store.apply(scope, await changesFor(session.ledger, [], after, elsewhere)),
        ).toBe(false);
      }
      expect(await store.status(scope)).toEqual(before);
    });

    it('links versions, and moves the link when one arrives late', async () => {
      await project(decide('db', 1), decide('db', 9));
      await project(decide('db', 5), decide('cache', 12, { supersedes: 'db' }));
      const history = await store.history(scope, idOf('decision', 'db'));
      expect(history.map((fact) => [fact.seq, fact.validTo, fact.supersededBy])).toEqual([
        [2, day(5), 4],
        [4, day(9), 3],
        [3, day(12), 5],
      ]);
    });

    it('ranks by keyword, and filters by time before the limit', async () => {
      const stale = Array.from({ length: 40 }, (_, n) =>
        decide(`redis cache layer ${n}`, 0, { valid_to: '2025-01-05' }),
      );
      await project(
        decide('redis cache', 1),
        decide('page cache', 1),
        decide('验证用户身份', 1),
        decide('café refreshToken', 1),
        ...stale,
      );
      expect(await keyword(['redi', 'cach', 'layer'], { ...NOW, limit: 2 })).toEqual([
        'redis cache',
        'page cache',
      ]);
      expect(await keyword(['layer'], { at: day(2), limit: 25 })).toHaveLength(25);
      expect(await keyword(['用户', '身份'])).toEqual(['验证用户身份']);
      expect(await keyword(['cafe', 'and', 'or', 'not'])).toEqual(['café refreshToken']);
    });

    it('searches vectors within one model, scope and time, and fills the limit', async () => {
      await project(
        ...Array.from({ length: 80 }, (_, n) =>
          decide(`v${n}`, 0, n < 70 ? { valid_to: '2025-01-05' } : {}),
        ),
      );
      const vectors = Array.from({ length: 80 }, (_, n) => ({
        seq: n + 2,
        vector: direction(n / 40),
      }));
      await store.applyVectors(scope, { model: 'm:4', throughSeq: 81, vectors });
      await store.applyVectors(scope, {
        model: 'm:4',
        throughSeq: 3,
        vectors: vectors.slice(0, 2),
      });
      await store.applyVectors(scope, {
        model: 'n:2',
        throughSeq: 81,
        vectors: [{ seq: 81, vector: Float32Array.of(1, 0) }],
      });
      const search = { ...NOW, limit: 3, model: 'm:4', vector: direction(0) };
      const found = await store.searchVector(scope, search);
      expect(found.map(({ fact }) => fact.entity.name)).toEqual(['v70', 'v71', 'v72']);
      expect(found[0]?.score).toBeCloseTo(Math.cos(70 / 40), 2);
      expect(await store.searchVector(other.scope, search)).toEqual([]);
      expect(
        await store.searchVector(scope, { ...search, model: 'n:2', vector: Float32Array.of(1, 0) }),
      ).toHaveLength(1);
      expect(
        (await store.status(scope)).vectors.toSorted((a, b) => a.model.localeCompare(b.model)),
      ).toEqual([
        { model: 'm:4', throughSeq: 81 },
        { model: 'n:2', throughSeq: 81 },
      ]);
    });

    it('traverses by depth and relation type, and marks inferred edges', async () => {
      await project(
        draft('task.proposed', { taskId: 'T-1', goalTitle: 'Launch' }),
        draft('file.edit.applied', { path: 'a.ts', taskId: 'T-1' }),
        draft(
          'inference.edge.generated',
          edge({ type: 'file', name: 'a.ts' }, 'imports', { type: 'file', name: 'b.ts' }),
        ),
      );
      const from = { ...NOW, start: [idOf('goal', 'Launch')], excludeTypes: ['actor', 'session'] };
      const hops = await store.traverse(scope, { ...from, depth: 5 });
      expect(hops.map(({ relation, depth }) => `${depth} ${relation.type}`)).toEqual([
        '1 has_task',
        '2 observed_file_edit',
        '3 edited',
        '4 imports',
      ]);
      expect(hops[0]?.relation.inference).toBeNull();
      expect(hops[3]?.relation).toEqual(session.ledger.relation(4, 0));
      expect(hops[3]?.relation.inference).toEqual({ confidence: 0.75, method: 'test' });
      expect(await store.traverse(scope, { ...from, depth: 2 })).toHaveLength(2);
      expect(
        await store.traverse(scope, { ...from, depth: 5, relationTypes: ['has_task', 'edited'] }),
      ).toHaveLength(1);
      expect(await store.traverse(scope, { ...from, depth: 2, excludeTypes: [] })).toHaveLength(3);
    });

    it('keeps any name as text', async () => {
      const long = Array.from({ length: 2600 }, (_, n) =>
        ((n * 2654435761) % 46656).toString(36),
      ).join('-');
      const names = [
        'nul\0byte',
        'lone\ud800',
        long,
        `'"\`\\`,
        "x'}) DETACH DELETE n //",
        "'; DROP TABLE facts; --",
        'a AND (b* OR $1) %_',
        'line\r\nbreak,\t😀',
        '\\N',
        'NULL',
        '007',
      ];
      await project(
        ...names.map((each) => decide(each)),
        ...names.map((each) =>
          draft(
            'inference.edge.generated',
            edge({ type: 'decision', name: each }, each, { type: each, name: each }),
          ),
        ),
      );
      for (const [index, each] of names.entries()) {
        const fact = session.ledger.fact(index + 2);
        const relation = session.ledger.relation(names.length + index + 2, 0);
        expect(await store.findExact(scope, { ...NOW, nameKeys: [nameKey(each)] })).toEqual([fact]);
        const traversal = {
          ...NOW,
          depth: 1,
          start: [fact?.entity.id ?? ''],
          relationTypes: [relation?.type ?? ''],
        };
        expect(await store.traverse(scope, traversal)).toEqual([{ relation, depth: 1 }]);
      }
    });

    it('holds more than 254 relation types', async () => {
      const hub = { type: 'file', name: 'hub' };
      await project(
        ...Array.from({ length: 300 }, (_, n) =>
          draft('inference.edge.generated', edge(hub, `r${n}`, { type: 'file', name: `f${n}` })),
        ),
      );
      const traversal = { at: day(1), limit: 500, depth: 1, start: [toEntity(hub).id] };
      expect(await store.traverse(scope, traversal)).toHaveLength(300);
      expect(await store.traverse(scope, { ...traversal, relationTypes: ['r299'] })).toHaveLength(
        1,
      );
    });

    it('keeps apart two workspaces with one session name, also on reset', async () => {
      await project(decide('shared ours'), decide('same'));
      await other.record(decide('shared theirs'), decide('same'));
      await other.project(store);
      expect(await keyword(['share'])).toEqual(['shared ours']);
      expect(await store.history(scope, idOf('decision', 'same'))).toHaveLength(1);
      expect(
        await store.traverse(scope, { ...NOW, depth: 2, start: [idOf('actor', 'agent')] }),
      ).toHaveLength(2);
      await store.applyVectors(scope, {
        model: 'm:4',
        throughSeq: 2,
        vectors: [{ seq: 2, vector: direction(0) }],
      });

      await store.reset(scope);
      expect(await store.status(scope)).toMatchObject({
        cursor: null,
        events: 0,
        facts: 0,
        relations: 0,
        vectors: [],
      });
      expect(await keyword(['share'], NOW, other.scope)).toEqual(['shared theirs']);
      await session.project(store);
      expect(await keyword(['share'])).toEqual(['shared ours']);
    });

    it('drops what was erased', async () => {
      await project(decide('heron'), decide('egret'));
      await session.log.erase({ actor: 'user', targets: [{ seq: 2 }] });
      await project();
      expect(await keyword(['heron', 'egret'])).toEqual(['egret']);
      expect(await store.status(scope)).toMatchObject({ events: 4, facts: 1, relations: 1 });
    });

    it.each([1, 2, 3, 4])('agrees with a plain model of the rules on random history %i', (seed) =>
      checkRandomHistory(store, session, seed),
    );
  });
}
