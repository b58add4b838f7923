export { LANES } from './contracts.js';
export type {
  Caveat,
  Embedder,
  Hit,
  Lane,
  Reranker,
  SearchResult,
  SemanticMatch,
} from './contracts.js';
export type { ModelContext, VectorCoverage } from './contracts.js';
export type { GraphStore } from './lanes/graph.js';
export { passageIndexer } from './passages/indexer.js';
export { passagesWithTerm } from './passages/postings.js';
export { PassageTable } from './passages/table.js';
export type { Question } from './question.js';
export { FACTORS } from './ranking/signals.js';
export { search } from './search.js';
export type { SearchRequest, SearchSources } from './search.js';
export { traced } from './tracer.js';
export type { Describe, SpanAttributes, Tracer } from './tracer.js';
