import type { Ref } from '@zaxy/checkout';
import { formatTime } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import { clip } from '@zaxy/text';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { resolvePoint } from './refs.js';

/** What a read takes for known, and for the present. */
export interface View {
  ledger: Ledger;
  clock: number;
  ref?: Ref;
}

/** The memory as it is, or as it was at a ref or any other point in history. */
export async function viewAt(
  context: SessionContext,
  ledger: Ledger,
  point: string | undefined,
): Promise<View> {
  if (point === undefined) return { ledger, clock: presentOf(ledger) };
  const { event, time, ref } = await resolvePoint(context, ledger, point);
  const unnamed = {
    name: clip(point.trim(), 80),
    session_id: context.id,
    target_seq: event?.seq ?? 0,
    target_hash: event?.hash ?? '',
    ref_type: 'point',
    updated_at: formatTime(time),
  };
  return { ledger: ledger.asKnownAt(event?.seq ?? 0), clock: time, ref: ref ?? unnamed };
}
