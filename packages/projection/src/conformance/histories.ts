import { formatTime, type EventDraft } from '@zaxy/eventloom';
import { expect } from 'vitest';
import { nameKey, toEntity, type EntityRef } from '../model.js';
import type { ProjectionStore } from '../store/contract.js';
import { day, draft, edge, type TestSession } from './session.js';

const NAMES = ['alpha', 'bravo', 'charlie', 'delta', 'echo'];
const DAYS = 12;

/** One event of a random history. The session's first event comes before, so `seq` starts at 2. */
interface Step {
  seq: number;
  day: number;
  action: 'assert' | 'invalidate' | 'link' | 'unlink';
  name: string;
  other: string;
  supersedes: boolean;
  lastsDays: number | undefined;
}

const decision = (name: string): EntityRef => ({ type: 'decision', name });

function randomSteps(seed: number, count: number): Step[] {
  let state = seed;
  const below = (bound: number): number => (state = (state * 48271) % 2147483647) % bound;
  const actions = ['assert', 'assert', 'assert', 'invalidate', 'link', 'link', 'unlink'] as const;
  return Array.from({ length: count }, (_, index) => ({
    seq: index + 2,
    day: below(DAYS),
    action: actions[below(actions.length)] ?? 'assert',
    name: NAMES[below(NAMES.length)] ?? '',
    other: NAMES[below(NAMES.length)] ?? '',
    supersedes: below(4) === 0,
    lastsDays: below(4) === 0 ? below(4) : undefined,
  }));
}

function toDraft(step: Step): EventDraft {
  const { action, name, other, lastsDays } = step;
  const valid_to = lastsDays === undefined ? undefined : formatTime(day(step.day + lastsDays));
  if (action === 'assert') {
    return draft(
      'decision.made',
      { decision: name, valid_to, supersedes: step.supersedes ? other : undefined },
      step.day,
    );
  }
  if (action === 'invalidate')
    return draft('memory.invalidated', { entity_name: name, entity_type: 'decision' }, step.day);
  const type = action === 'link' ? 'inference.edge.generated' : 'inference.edge.retracted';
  return draft(type, { ...edge(decision(name), 'informs', decision(other)), valid_to }, step.day);
}

/** The rules at their plainest: replay the steps up to a day in time order, and see what stands. */
function standingOn(steps: Step[], today: number): { facts: Step[]; links: Step[] } {
  const [facts, links] = [new Map<string, Step>(), new Map<string, Step>()];
  for (const step of steps
    .filter((each) => each.day <= today)
    .sort((a, b) => a.day - b.day || a.seq - b.seq)) {
    if (step.action === 'assert' && step.supersedes) facts.delete(step.other);
    if (step.action === 'assert') facts.set(step.name, step);
    if (step.action === 'invalidate') facts.delete(step.name);
    if (step.action === 'link') links.set(`${step.name} ${step.other}`, step);
    if (step.action === 'unlink') links.delete(`${step.name} ${step.other}`);
  }
  const unexpired = (all: Map<string, Step>): Step[] =>
    [...all.values()]
      .filter((step) => today < step.day + (step.lastsDays ?? Infinity))
      .sort((a, b) => b.seq - a.seq);
  return { facts: unexpired(facts), links: unexpired(links) };
}

function reachable(links: Step[], start: string, depth: number): [seq: number, depth: number][] {
  const found = new Map<number, number>();
  let near = [start];
  for (let level = 1; level <= depth; level++) {
    const touching = links.filter(({ name, other }) => near.includes(name) || near.includes(other));
    for (const { seq } of touching) if (!found.has(seq)) found.set(seq, level);
    near = touching.flatMap(({ name, other }) => [name, other]);
  }
  return [...found];
}

/** Projects a seeded history whose events arrive out of time order, and checks every day of it. */
export async function checkRandomHistory(
  store: ProjectionStore,
  session: TestSession,
  seed: number,
): Promise<void> {
  const steps = randomSteps(seed * 7919, 60);
  for (let done = 0; done < steps.length; done += 20) {
    await session.record(...steps.slice(done, done + 20).map(toDraft));
    await session.project(store, 3 + seed * 2);
  }
  const { scope, ledger } = session;
  for (let today = -1; today <= DAYS + 3; today++) {
    const { facts, links } = standingOn(steps, today);
    const search = { at: day(today), limit: 100 };
    const seqs = facts.map(({ seq }) => seq);
    const exact = await store.findExact(scope, { ...search, nameKeys: NAMES.map(nameKey) });
    expect(exact.map(({ seq }) => seq)).toEqual(seqs);
    const keyword = await store.searchKeyword(scope, {
      ...search,
      terms: ['alpha', 'bravo', 'charli', 'delta', 'echo'],
    });
    expect(keyword.map(({ fact }) => fact.seq).sort((a, b) => b - a)).toEqual(seqs);

    const [start, depth, limit] = [
      NAMES.at(today % NAMES.length) ?? '',
      1 + ((today + 1) % 3),
      today % 2 ? 100 : 4,
    ];
    const hops = await store.traverse(scope, {
      ...search,
      limit,
      depth,
      start: [toEntity(decision(start)).id],
      excludeTypes: ['actor'],
    });
    expect(hops.map((hop) => [hop.relation.seq, hop.depth])).toEqual(
      reachable(links, start, depth).slice(0, limit),
    );
  }
  for (const name of NAMES) {
    expect(await store.history(scope, toEntity(decision(name)).id)).toEqual(ledger.versions(name));
  }
}
