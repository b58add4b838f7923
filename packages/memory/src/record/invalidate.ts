import { formatCitation, formatTime, ZaxyError, type LogEvent } from '@zaxy/eventloom';
import { optionalTime, type TimeArgument } from '../base/arguments.js';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import type { FactReference } from './fact-reference.js';
import { markedAsAppended } from './quotes.js';
import { resolveTarget, type Target } from './target.js';

export interface InvalidateRequest extends Target {
  /** Default: now. */
  invalidAt?: TimeArgument;
  reason?: string;
  actor?: string;
}

export interface Invalidated {
  status: 'invalidated';
  /** The event that records the invalidation. */
  seq: number;
  hash: string;
  citation: string;
  invalid_at: string;
  invalidated: FactReference;
}

/** Ends a fact or a passage. Its history stays, and so do as-of answers from before. */
export async function invalidate(
  context: SessionContext,
  request: InvalidateRequest,
): Promise<Invalidated> {
  const stated = optionalTime(request.invalidAt, 'invalid_at');
  const { at, endsAt, ...target } = await context.read(async (ledger) => {
    const present = presentOf(ledger);
    return {
      at: stated ?? present,
      ...(await resolveTarget(context, ledger, request, [stated ?? present, present])),
    };
  });
  if (endsAt !== undefined && endsAt <= at) {
    throw new ZaxyError('not_found', `${target.citation} already ended at ${formatTime(endsAt)}.`, {
      remediation: 'Nothing needs doing, unless you meant its replacement.',
    });
  }
  const invalid_at = formatTime(at);
  const payload = { ...target, invalid_at, reason: request.reason };
  const draft = { type: 'memory.invalidated', actor: request.actor ?? 'zaxy', payload };
  const [event] = (await context.write([markedAsAppended(context, draft)])) as [LogEvent];
  context.followInBackground();
  const { seq, hash } = event;
  return {
    status: 'invalidated',
    seq,
    hash,
    citation: formatCitation(context.id, event),
    invalid_at,
    invalidated: target,
  };
}
