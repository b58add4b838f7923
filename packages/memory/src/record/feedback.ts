import { formatCitation, invalidRequest, type LogEvent } from '@zaxy/eventloom';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolveTarget, type Target } from './target.js';

export const FEEDBACK_KINDS = ['used', 'helpful', 'irrelevant'] as const;

export interface FeedbackRequest extends Target {
  feedback: (typeof FEEDBACK_KINDS)[number];
  actor?: string;
  source?: string;
  query?: string;
  reason?: string;
  /** Each is clamped to 0..1. */
  score?: number;
  importance?: number;
}

export interface FeedbackRecorded {
  seq: number;
  hash: string;
  citation: string;
  event_type: string;
}

const clamp = (value: number | undefined): number | undefined =>
  value && Math.min(1, Math.max(0, value));

/** Records how an item served. It moves later ranking, and never opens or closes a fact. */
export async function feedback(
  context: SessionContext,
  request: FeedbackRequest,
): Promise<FeedbackRecorded> {
  if (!FEEDBACK_KINDS.includes(request.feedback)) {
    throw invalidRequest(
      'That is not a kind of feedback.',
      `Use one of ${FEEDBACK_KINDS.join(', ')}.`,
    );
  }
  const { endsAt, ...target } = await context.read((ledger) =>
    resolveTarget(context, ledger, request, [presentOf(ledger)]),
  );
  const {
    actor = 'zaxy',
    source = context.services.source,
    query,
    reason,
    score,
    importance,
  } = request;
  const type = request.feedback === 'irrelevant' ? 'memory.feedback' : 'memory.reinforced';
  const payload = {
    ...target,
    feedback: request.feedback,
    source,
    query,
    reason,
    score: clamp(score),
    importance: clamp(importance),
  };
  const [event] = (await context.write([{ type, actor, payload }])) as [LogEvent];
  return {
    seq: event.seq,
    hash: event.hash,
    citation: formatCitation(context.id, event),
    event_type: type,
  };
}
