import { holdsAt } from '@zaxy/projection';
import type { Reader } from '../base/reader.js';
import { FILE_FACTS } from '../base/tables.js';
import { toName } from './paths.js';
import { reversals } from './reversals.js';

/** Something to know before working on certain files. */
export interface FileConcern {
  /** A fact, or what took edits back. */
  seq: number;
  /** The files, folders and patterns, each with its edit that was taken back, if any. */
  names: Map<string, number | undefined>;
}

const READ_FACTS = 2000;

/** The facts that name files, newest first, and then the reverted attempts. A fact may no longer hold. */
export async function fileConcerns(reader: Reader): Promise<FileConcern[]> {
  const facts = reader.newest(FILE_FACTS, READ_FACTS).map(({ seq, paths = [] }) => ({
    seq,
    names: new Map(paths.map((name) => [name, undefined])),
  }));
  const attempts = (await reversals(reader)).map(({ seq, edits }) => ({
    seq,
    names: new Map([...edits].map(([path, edit]) => [toName(path), edit])),
  }));
  return [...facts, ...attempts];
}

export function isCurrent({ ledger, at }: Reader, { seq }: FileConcern): boolean {
  const fact = ledger.fact(seq);
  return !fact || holdsAt(fact, at);
}
