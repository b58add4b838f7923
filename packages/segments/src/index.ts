export { knownDamage, LogIndex } from './log-index.js';
export type { Indexer, LogIndexOptions } from './log-index.js';
export type { Cursor } from './manifest.js';
export { RecordList } from './records.js';
export type { SegmentMap } from './segment-map.js';
