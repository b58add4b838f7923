import type { PlacedHit } from '@zaxy/checkout/internal';
import { PERSONAL, toZaxyError } from '@zaxy/eventloom';
import type { SearchResult } from '@zaxy/retrieval';
import { hasPersonalMemory } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import { find, type FindRequest } from './find.js';

export interface FoundEverywhere extends SearchResult {
  hits: PlacedHit[];
  /** How many projects could not be searched. */
  unsearched: number;
}

/** A score compares only within one log, and support across them. So each log's best hit gets its best support. */
function comparable(hits: readonly PlacedHit[]): PlacedHit[] {
  const [score, support] = [hits[0]?.score ?? 0, Math.max(0, ...hits.map((hit) => hit.support))];
  return hits.map((hit) => ({ ...hit, score: score > 0 ? (hit.score / score) * support : 0 }));
}

/** Undefined where nothing is recorded. It runs no model, so that every project is judged alike. */
function findIn(
  there: SessionContext,
  project: string,
  request: FindRequest,
): Promise<SearchResult | undefined> {
  return there.read(async (ledger) => {
    if (ledger.upTo === 0) return undefined;
    const found = await find(there, ledger, { ...request, localOnly: true });
    return {
      ...found,
      hits: comparable(found.hits.map((hit) => ({ ...hit, project, session: there.id }))),
      warnings: found.warnings.map((warning) => `In ${project}: ${warning}`),
    };
  });
}

function merged(results: readonly SearchResult[], limit: number): SearchResult {
  const ranked = results.flatMap(({ hits }) => hits).sort((a, b) => b.score - a.score);
  // A copied project repeats the events of its original.
  const seen = new Set<string>();
  const hits = ranked.filter(({ event }) => seen.size < seen.add(event.hash).size).slice(0, limit);
  return {
    hits,
    termWeights: results.find((each) => each.hits[0] === hits[0])?.termWeights ?? new Map(),
    supersededExcluded: results.reduce((sum, each) => sum + each.supersededExcluded, 0),
    degradedLanes: [...new Set(results.flatMap(({ degradedLanes }) => degradedLanes))],
    warnings: results.flatMap(({ warnings }) => warnings),
  };
}

/** Searches every connected project, and personal memory. It appends to no log. */
export async function findEverywhere(
  context: SessionContext,
  request: FindRequest,
): Promise<FoundEverywhere> {
  const { workspaces } = context.services;
  const [missed, shared] = [[] as string[], [] as string[]];
  const projects = workspaces.projects((message) => missed.push(message));
  const results: SearchResult[] = [];
  for (const project of [...projects, ...(hasPersonalMemory() ? [PERSONAL] : [])]) {
    const [name, where] =
      typeof project === 'string'
        ? [project, 'Personal memory']
        : [project.name, `${project.name} (${project.root})`];
    if (typeof project !== 'string' && name !== project.names[0]) shared.push(where);
    try {
      const found = await workspaces.visit(context, { project }, (there) =>
        findIn(there, name, request),
      );
      if (found) results.push(found);
      else missed.push(`${where} was left out, since no memory was found there.`);
    } catch (error) {
      missed.push(`${where} could not be searched: ${toZaxyError(error).message}`);
    }
  }
  const found = merged(results, request.limit);
  const notes = [
    ...(projects.length === 0 ? ['No project is connected. Run `zaxy init` in each one.'] : []),
    ...(shared.length > 0
      ? [`Some folders share a name, so they are called ${shared.join(', ')}.`]
      : []),
  ];
  return {
    ...found,
    warnings: [...missed, ...found.warnings, ...notes],
    unsearched: missed.length,
  };
}
