import type { Ledger } from '@zaxy/projection';
import type { SemanticMatch } from '../contracts.js';
import type { CommitMatch } from '../lanes/commits.js';
import type { GraphMatch } from '../lanes/graph.js';
import type { LexicalMatch } from '../lanes/verbatim.js';
import type { PassageTable } from '../passages/table.js';
import type { Question } from '../question.js';

/** What is known once the question's words have been looked up. */
export interface WordFindings {
  question: Question;
  ledger: Ledger;
  table: PassageTable;
  lexical: LexicalMatch;
  /** @internal Absent where no commits are searched. */
  commits?: CommitMatch;
}

/** What the lanes found, and all else that a signal may look at. */
export interface Findings extends WordFindings {
  graph: GraphMatch | undefined;
  semantic: SemanticMatch | undefined;
}

/** Prepares for one question, then rates an event by its sequence number. */
export type Signal = (findings: Findings) => (seq: number) => number;
