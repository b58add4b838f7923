export { CHUNK_RULES, chunksOf } from './chunks.js';
export { isStatedFact } from './facts.js';
export { dequantise, normalise, quantise } from './matrix.js';
export { Nearness } from './nearness.js';
export { blendReranked, RERANKED_HITS } from './reranking.js';
export { contentKey, spaceName, VectorFile } from './vector-file.js';
export type { Space } from './vector-file.js';
