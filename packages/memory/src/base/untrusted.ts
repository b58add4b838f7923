import type { LogEvent } from '@zaxy/eventloom';
import type { Ledger, Untrusted } from '@zaxy/projection';
import { originOf } from '@zaxy/projection/internal';

export interface MaybeUntrusted {
  /** Set when it is not this user's, and so is evidence only. */
  untrusted?: Untrusted;
}

export interface MaybeReceived {
  /** Set when it came from another replica. */
  origin?: { replica: string; author: string; record: string };
}

/** The field that marks an event in a result. Empty for the user's own. */
export function untrustedMark(ledger: Ledger, seq: number): MaybeUntrusted {
  const untrusted = ledger.untrusted(seq);
  return untrusted ? { untrusted } : {};
}

export function originMark(event: LogEvent): MaybeReceived {
  const origin = originOf(event);
  if (!origin) return {};
  const { replica, author, record } = origin;
  return { origin: { replica, author, record } };
}
