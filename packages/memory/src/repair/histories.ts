import { REPAIR_EVENT, tryParseCitation, type Citation } from '@zaxy/eventloom';
import { movesOf } from '../context/history-indexer.js';
import { parsed, type Sealed } from './lines.js';

/** One thing that was recorded. Each repair that moved it gave it another seal. */
export interface Occurrence {
  seals: Sealed[];
  /** Every citation that it has had, also those whose line is gone. */
  names: string[];
}

export function nameOf({ seq, hash }: { seq: number; hash: string }): string {
  return `e${seq}#${hash.slice(0, 12)}`;
}

const parentName = ({ seq, prevHash }: Sealed): string =>
  nameOf({ seq: seq - 1, hash: prevHash ?? '' });

const byTime = (a: Sealed, b: Sealed): number =>
  a.time - b.time || a.seq - b.seq || (a.hash < b.hash ? -1 : 1);

/** The branches of a forked log, and what their events say of each other. */
export class Histories {
  private readonly seals: Sealed[];
  private readonly byHash = new Map<string, Sealed>();
  private readonly byName = new Map<string, Occurrence>();
  private readonly namesAt = new Map<number, string[]>();

  constructor(events: readonly Sealed[]) {
    this.seals = events.toSorted(byTime);
    for (const seal of this.seals) {
      this.byHash.set(seal.hash, seal);
      this.named(nameOf(seal)).seals.push(seal);
    }
    for (const seal of this.seals.filter(({ type }) => type === REPAIR_EVENT))
      for (const [former, current] of seal.spellings.flatMap((line) => movesOf(parsed(seal, line))))
        this.join(this.named(former), this.named(current));
  }

  /** By time, and yet each after all that its writer had seen. It is the same on every machine. */
  inOrder(): Occurrence[] {
    const [ordered, entered] = [new Set<Occurrence>(), new Set<Occurrence>()];
    for (const seal of this.seals) {
      const waiting = [this.named(nameOf(seal))];
      for (let next = waiting.at(-1); next; next = waiting.at(-1)) {
        entered.add(next);
        const parent = next.seals
          .map((each) => this.present(parentName(each)))
          .find((each) => each && !entered.has(each));
        if (parent) waiting.push(parent);
        else ordered.add(waiting.pop() as Occurrence);
      }
    }
    return [...ordered];
  }

  /** The citations of events that others link to, and that no file has. */
  gaps(): string[] {
    const parents = this.seals.filter(({ prevHash }) => prevHash !== null).map(parentName);
    return [...new Set(parents)].filter((name) => !this.present(name));
  }

  cited({ seq, hashPrefix }: Citation): Occurrence | undefined {
    const start = nameOf({ seq, hash: hashPrefix });
    return this.present(this.namesAt.get(seq)?.find((name) => name.startsWith(start)) ?? '');
  }

  /** What each bare number meant to an event's writer. */
  numberingOf(seal: Sealed): (seq: number) => Occurrence | undefined {
    const ancestors = [seal];
    return (seq) => {
      const names = this.namesAt.get(seq) ?? [];
      while (names.length > 1 && ancestors.length <= seal.seq - seq) {
        const parent = this.byHash.get(ancestors.at(-1)?.prevHash ?? '');
        if (!parent) break;
        ancestors.push(parent);
      }
      const ancestor = ancestors[seal.seq - seq];
      // Where the branch's own lines are gone, a repair has replaced them, and noted them last.
      return this.present(ancestor ? nameOf(ancestor) : (names.at(-1) ?? ''));
    };
  }

  private present(name: string): Occurrence | undefined {
    const found = this.byName.get(name);
    return found?.seals.length ? found : undefined;
  }

  private named(name: string): Occurrence {
    const known = this.byName.get(name);
    if (known) return known;
    const [created, seq] = [{ seals: [], names: [name] }, tryParseCitation(name)?.seq ?? 0];
    this.byName.set(name, created);
    this.namesAt.set(seq, [...(this.namesAt.get(seq) ?? []), name]);
    return created;
  }

  private join(former: Occurrence, current: Occurrence): void {
    if (former === current) return;
    current.seals.push(...former.seals);
    current.names.push(...former.names);
    for (const name of former.names) this.byName.set(name, current);
  }
}
