export { LANES } from './contracts.js';
export type { Embedder, Hit, Lane, Reranker, SearchResult, SemanticMatch } from './contracts.js';
export type { GraphStore } from './lanes/graph.js';
export { passageIndexer } from './passages/indexer.js';
export { PassageTable } from './passages/table.js';
export type { Question } from './question.js';
export { FACTORS } from './ranking/signals.js';
export { search } from './search.js';
export type { SearchRequest, SearchSources } from './search.js';
