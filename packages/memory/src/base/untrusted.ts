import type { Ledger, Untrusted } from '@zaxy/projection';

export interface MaybeUntrusted {
  /** Set when it is not this user's, and so is evidence only. */
  untrusted?: Untrusted;
  /** Set when it came from a replica that is no longer trusted. Only the history shows it. */
  hidden?: true;
}

/** The field that marks an event in a result. Empty for the user's own. */
export function untrustedMark(ledger: Ledger, seq: number): MaybeUntrusted {
  const untrusted = ledger.untrusted(seq);
  if (untrusted === 'hidden') return { hidden: true };
  return untrusted ? { untrusted } : {};
}
