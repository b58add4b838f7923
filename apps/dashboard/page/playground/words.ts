import type { ContextItem } from '@zaxy/memory';

export type Lane = ContextItem['source'];

/** Each follows "Found by". */
export const LANES: Record<Lane, string> = {
  exact: 'name',
  keyword: 'words in facts',
  vector: 'meaning',
  traversal: 'links',
  verbatim: 'words in the text',
};

export const CAVEATS: Record<NonNullable<ContextItem['caveat']>, string> = {
  undone: 'The user undid this',
  objected: 'The user objected to this',
  retracted: 'Taken back later',
  reverted: 'Reverted later',
  changed: 'Changed later',
  retired: 'Repeats a retired fact',
};

/** What each signal of a score says about an item. docs/retrieval.md has their weights. */
export const SIGNALS: Record<string, string> = {
  words: 'Has the question’s words',
  meaning: 'Close in meaning',
  conversation: 'Its conversation is on the subject',
  exchange: 'The work around it is on the subject',
  exchangeBefore: 'Follows work on the subject',
  request: 'Replies to a matching request',
  toolOutput: 'A tool’s output nearby matches',
  afterFailure: 'Ran just after that error',
  borrowedWords: 'The messages beside it match',
  namedDate: 'From the time asked about',
  exactName: 'Named in the question',
  namedCommit: 'The commit asked about',
  nearMiss: 'Matches a misspelt word',
  graphLink: 'Linked to a good match',
  nearbyWords: 'The paragraphs beside it match',
  phrases: 'Has the words in the same order',
  objection: 'The user objects here',
  removal: 'Says that it was removed',
  followsMatch: 'Says what became of a match',
  replacesMatch: 'Replaced a fact that matches',
  reranker: 'A model’s second opinion',
  overview: 'Part of the briefing',
  stoppingPoint: 'Where the last conversation ended',
  kind: 'How telling such a record is',
  commit: 'A commit counts for less',
  statedFact: 'Recorded as a fact',
  namedSpeaker: 'Said by someone else',
  ownWords: 'Not the user’s own words',
  opening: 'Opens its conversation',
  tellsTime: 'Mentions a time',
  feedback: 'Rated helpful or not',
  ownQuestion: 'Only asks the same question',
  undone: 'The user undid it',
  prose: 'Reads like a log',
  brevity: 'A late or long paragraph',
  focus: 'Part of a long text',
  answerKind: 'The kind of answer asked for',
  repeat: 'Adds little to better matches',
  later: 'Newer than similar matches',
  retired: 'Repeats a retired fact',
};
