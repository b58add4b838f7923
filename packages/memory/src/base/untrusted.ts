import type { Ledger, Untrusted } from '@zaxy/projection';

export interface MaybeUntrusted {
  /** Set when it is not this user's, and so is evidence only. */
  untrusted?: Untrusted;
}

/** The field that marks an event in a result. Empty for the user's own. */
export function untrustedMark(ledger: Ledger, seq: number): MaybeUntrusted {
  const untrusted = ledger.untrusted(seq);
  return untrusted ? { untrusted } : {};
}
