import { excerpt, toContextItem, type ContextItem } from '@zaxy/checkout';
import { citationOf } from '@zaxy/checkout/internal';
import type { MaybeReceived } from '@zaxy/projection';
import { originMark } from '@zaxy/projection/internal';
import type { Hit, SearchResult } from '@zaxy/retrieval';
import { checkCount, MAX_LIMIT } from '../base/arguments.js';
import type { SessionContext } from '../context/context.js';
import { findEverywhere } from './all-projects.js';
import { find, toFindRequest, type FindOptions } from './find.js';

export interface QueryOptions extends FindOptions {
  /** Default: 10. */
  limit?: number;
  /** Search every connected project, and name the project of each item. */
  allProjects?: boolean;
}

export interface QueryResult<T> {
  /** Best first. */
  items: T[];
  warnings: string[];
}

export interface VerbatimItem {
  content: string;
  source: 'verbatim';
  score: number;
  citation: string;
  source_kind: 'transcript' | 'document' | 'event';
  metadata: {
    event_seq: number;
    event_type: string;
    event_thread: string;
    event_timestamp: string;
    role: string;
    conversation?: string;
    caveat?: Hit['caveat'];
    untrusted?: Hit['untrusted'];
    origin?: MaybeReceived['origin'];
  };
}

/** Ten such items stay below the size at which agent clients cut a tool's result. */
const CONTENT_CHARACTERS = 4000;

async function run<T>(
  context: SessionContext,
  text: string,
  options: QueryOptions & { verbatimOnly?: boolean },
  toItem: (hit: Hit, content: string) => T,
): Promise<QueryResult<T>> {
  const limit = checkCount(options.limit ?? 10, 'limit', MAX_LIMIT);
  const request = { ...toFindRequest(text, limit, options), verbatimOnly: options.verbatimOnly };
  const found: SearchResult = await (options.allProjects
    ? findEverywhere(context, request)
    : context.read((ledger) => find(context, ledger, request)));
  return {
    items: found.hits.map((hit) =>
      toItem(hit, excerpt(hit.passage.text, found.termWeights, CONTENT_CHARACTERS)),
    ),
    warnings: [...found.warnings, ...context.takeNotices()],
  };
}

/** Facts and passages in one ranked list. */
export function query(
  context: SessionContext,
  text: string,
  options: QueryOptions = {},
): Promise<QueryResult<ContextItem>> {
  return run(context, text, options, (hit, content) => toContextItem(context.id, hit, content));
}

/** Passages by their words alone. */
export function verbatim(
  context: SessionContext,
  text: string,
  options: QueryOptions = {},
): Promise<QueryResult<VerbatimItem>> {
  return run(context, text, { ...options, verbatimOnly: true }, (hit, content) => {
    const { event, passage, fact, score, caveat, untrusted } = hit;
    return {
      content,
      source: 'verbatim',
      score: Math.round(score * 1000) / 1000,
      citation: citationOf(hit, context.id),
      source_kind: passage.role === 'document' ? 'document' : fact ? 'event' : 'transcript',
      metadata: {
        event_seq: event.seq,
        event_type: event.type,
        event_thread: event.thread,
        event_timestamp: event.timestamp,
        role: passage.role,
        conversation: passage.conversation,
        ...(caveat && { caveat }),
        ...(untrusted && { untrusted }),
        ...originMark(event),
      },
    };
  });
}
