// A complete store that keeps the graph in memory. It shows the contract, and is not built for speed.
import { holdsAt, walk } from '@zaxy/projection';

const emptyGraph = () => ({
  cursor: null,
  events: [],
  facts: new Map(),
  relations: new Map(),
  models: new Map(),
});
const relationId = ({ seq, ordinal }) => `${seq}:${ordinal}`;

/** The facts that hold at the time and that `scoreOf` gives a score, best and then newest first. */
function best({ facts }, { at, limit }, scoreOf) {
  return [...facts.values()]
    .filter(({ fact }) => holdsAt(fact, at))
    .map((entry) => ({ fact: entry.fact, score: scoreOf(entry) }))
    .filter(({ score }) => score !== undefined)
    .sort((a, b) => b.score - a.score || b.fact.seq - a.fact.seq)
    .slice(0, limit);
}

export function createStore() {
  const graphs = new Map();
  const graphOf = ({ id }) => graphs.get(id) ?? graphs.set(id, emptyGraph()).get(id);

  return {
    async setUp() {},

    cursor: async (scope) => graphOf(scope).cursor,

    async apply(scope, batch) {
      const graph = graphOf(scope);
      const { cursor, facts, relations } = graph;
      if (cursor?.hash !== batch.after?.hash || cursor?.epoch !== batch.after?.epoch) return false;
      graph.events.push(...batch.events);
      for (const { nameKey, terms, ...fact } of batch.facts) {
        facts.set(fact.seq, { fact, nameKey, terms });
      }
      for (const relation of batch.relations) relations.set(relationId(relation), relation);
      for (const change of batch.revisedFacts) Object.assign(facts.get(change.seq).fact, change);
      for (const change of batch.revisedRelations) {
        relations.get(relationId(change)).validTo = change.validTo;
      }
      graph.cursor = batch.cursor;
      return true;
    },

    async applyVectors(scope, { model, throughSeq, vectors }) {
      const { models } = graphOf(scope);
      const held = models.get(model) ?? { throughSeq, bySeq: new Map() };
      for (const { seq, vector } of vectors) held.bySeq.set(seq, vector);
      models.set(model, { ...held, throughSeq: Math.max(held.throughSeq, throughSeq) });
    },

    async findExact(scope, search) {
      const scoreOf = ({ nameKey }) => (search.nameKeys.includes(nameKey) ? 1 : undefined);
      return best(graphOf(scope), search, scoreOf).map(({ fact }) => fact);
    },

    async searchKeyword(scope, search) {
      const graph = graphOf(scope);
      const rarities = search.terms.map((term) => {
        const holders = [...graph.facts.values()].filter(({ terms }) => terms.includes(term));
        return { term, rarity: Math.log(1 + graph.events.length / holders.length) };
      });
      const scoreOf = ({ terms }) =>
        rarities.reduce((sum, { term, rarity }) => sum + (terms.includes(term) ? rarity : 0), 0);
      return best(graph, search, (entry) => scoreOf(entry) || undefined);
    },

    async searchVector(scope, search) {
      const graph = graphOf(scope);
      const vectors = graph.models.get(search.model)?.bySeq;
      return best(graph, search, ({ fact }) =>
        vectors?.get(fact.seq)?.reduce((sum, value, at) => sum + value * search.vector[at], 0),
      );
    },

    traverse(scope, traversal) {
      const { at, relationTypes, excludeTypes = [] } = traversal;
      return walk(traversal, (ids) =>
        [...graphOf(scope).relations.values()].filter(
          (relation) =>
            holdsAt(relation, at) &&
            (relationTypes?.includes(relation.type) ?? true) &&
            [relation.source, relation.target].some(({ id }) => ids.includes(id)) &&
            [relation.source, relation.target].every(({ type }) => !excludeTypes.includes(type)),
        ),
      );
    },

    history: async (scope, entityId) =>
      Array.from(graphOf(scope).facts.values(), ({ fact }) => fact)
        .filter(({ entity }) => entity.id === entityId)
        .sort((a, b) => a.validFrom - b.validFrom || a.seq - b.seq),

    async status(scope) {
      const { cursor, events, facts, relations, models } = graphOf(scope);
      return {
        cursor,
        events: events.length,
        facts: facts.size,
        relations: relations.size,
        missingLinks: events.filter(({ prevHash }, at) => at && prevHash !== events[at - 1].hash)
          .length,
        vectors: Array.from(models, ([model, { throughSeq }]) => ({ model, throughSeq })),
      };
    },

    async reset(scope) {
      graphs.delete(scope.id);
    },

    async close() {},
  };
}
