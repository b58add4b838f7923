import { formatTime } from '@zaxy/eventloom';
import type { Ending, Fact, Ledger, Validity } from '@zaxy/projection';
import { clip } from '@zaxy/text';

/** What one event stated, and over which time it holds. */
export interface Span {
  seq: number;
  citation: string;
  valid_from: string;
  valid_to: string | null;
}

export interface GraphVersion extends Span {
  summary: string;
  end_reason: Ending['reason'] | null;
}

export const NAME_LENGTH = 300;

export const shortName = (name: string): string => clip(name, NAME_LENGTH);

export function toSpan(stated: Validity & { seq: number; citation: string }): Span {
  const { seq, citation, validFrom, validTo } = stated;
  return {
    seq,
    citation,
    valid_from: formatTime(validFrom),
    valid_to: validTo === null ? null : formatTime(validTo),
  };
}

export function toVersion(fact: Fact, ledger: Ledger): GraphVersion {
  return {
    ...toSpan(fact),
    summary: fact.summary,
    end_reason: ledger.ending(fact.seq)?.reason ?? null,
  };
}
