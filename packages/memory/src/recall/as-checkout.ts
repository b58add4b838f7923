import { countTokens, type Prompt } from '@zaxy/checkout';
import type { Hit, SearchResult } from '@zaxy/retrieval';
import { linesOf } from '../briefing/layout.js';
import type { Overview } from '../briefing/overview.js';

/** A support at which the verdict asks the agent to check. */
const PARTIAL_SUPPORT = 0.5;

/** An overview as the outcome of a search, so that a checkout has all its fields. */
export function asSearched(overview: Overview): { found: SearchResult; prompt: Prompt } {
  const support = overview.isPartial ? PARTIAL_SUPPORT : 1;
  const hits = linesOf(overview).flatMap(({ text: line, shown }) =>
    shown.map(({ item, text }) => {
      const hit: Hit = {
        ...item,
        score: 1,
        support,
        signals: { overview: 1 },
        lanes: ['verbatim'],
      };
      return { item: hit, text, line };
    }),
  );
  const { text } = overview;
  return {
    found: {
      hits: hits.map(({ item }) => item),
      termWeights: new Map(),
      supersededExcluded: 0,
      degradedLanes: [],
      warnings: [],
    },
    prompt: { text, tokens: countTokens(text), workingSet: [], hits },
  };
}
