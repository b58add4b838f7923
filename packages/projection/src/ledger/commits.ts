import type { LogEvent } from '@zaxy/eventloom';
import { RecordList, type SegmentMap } from '@zaxy/segments';
import { commitOf, proseLength, SHORT_HASH, type FileChange } from '../commits/commit.js';
import { isSameCommit, type CommitTrace } from '../commits/identity.js';
import { aliasesOf, revertedAliases, subjectName } from '../commits/names.js';
import { textList } from '../payload-fields.js';

interface Noted {
  seq: number;
  time: number;
  hash: string;
  aliases: string[];
  /** How it names the commits that it reverts. */
  reverts?: { hashes: string[]; aliases: string[] };
}

/** One commit's change to one file. */
export interface Touch extends FileChange {
  seq: number;
  /** How many files the commit changed. */
  among: number;
  /** See `proseLength`. */
  prose: number;
}

/** By sequence number. */
const COMMITS = new RecordList<Noted>('commit');
/** By short hash or alias: the commits so called, and those that revert one so called. */
const NAMED = new RecordList<number>('commit-name');
const REVERTING = new RecordList<number>('commit-revert');
/** By `fileKey`. */
const TOUCHES = new RecordList<
  [seq: number, among: number, prose: number, verb: FileChange['verb'], path: string, from?: string]
>('commit-file');

const MAX_KEY_LENGTH = 200;
/** Reverts of reverts, and renames of one file, are followed this far. */
const MAX_CHAIN = 16;

const short = (hash: string): string => hash.slice(0, SHORT_HASH);
const fileKey = (path: string): string =>
  path.slice(path.lastIndexOf('/') + 1).slice(0, MAX_KEY_LENGTH);

export function recordCommit(event: LogEvent, time: number, map: SegmentMap): void {
  const commit = commitOf(event);
  if (!commit) return;
  const [{ seq }, { hash, changes, fileCount }] = [event, commit];
  const aliases = aliasesOf(commit);
  const reverts = { hashes: textList(event.payload.reverts), aliases: revertedAliases(commit) };
  const targets = [...reverts.hashes.map(short), ...reverts.aliases];
  COMMITS.append(map, seq, { seq, time, hash, aliases, ...(targets.length > 0 && { reverts }) });
  for (const name of [short(hash), ...aliases]) NAMED.append(map, name, seq);
  for (const name of targets) REVERTING.append(map, name, seq);
  const size = [seq, fileCount, proseLength(commit)] as const;
  for (const { verb, path, from } of changes) {
    const change = [...size, verb, path] as const;
    TOUCHES.append(map, fileKey(path), from ? [...change, from] : [...change]);
    if (from && fileKey(from) !== fileKey(path))
      TOUCHES.append(map, fileKey(from), [...size, 'deleted', from]);
  }
}

/**
 * The imported commits as known after event `upTo`, at the time `at`. References are resolved
 * here, since a commit may be imported after its revert.
 */
export class CommitHistory {
  constructor(
    private readonly ledger: { map: SegmentMap; upTo: number },
    private readonly at: number,
  ) {}

  /** The commits whose hash begins so. */
  withHash(start: string): number[] {
    return this.byHash(start).map(({ seq }) => seq);
  }

  /** The commits that a captured command may have made. */
  madeBy(trace: CommitTrace): number[] {
    const exact = trace.hash ? this.byHash(trace.hash) : [];
    if (exact.length > 0) return exact.map(({ seq }) => seq);
    const away = ({ time }: Noted): number => Math.abs(time - trace.time);
    return this.read(NAMED, subjectName(trace.subject))
      .filter(({ time }) => isSameCommit(trace, { subject: trace.subject, author: 'any', time }))
      .sort((a, b) => away(a) - away(b))
      .slice(0, 1)
      .map(({ seq }) => seq);
  }

  /** The commit that reverts this one, unless that was reverted in its turn. */
  revertOf(seq: number, depth = 0): number | undefined {
    const commit = COMMITS.newest(this.ledger.map, seq);
    if (!commit || depth > MAX_CHAIN) return undefined;
    const rivals = [short(commit.hash), ...commit.aliases].flatMap((name) =>
      this.read(REVERTING, name),
    );
    return [...new Map(rivals.map((each) => [each.seq, each])).values()].findLast(
      (each) => this.reverts(each, commit) && this.revertOf(each.seq, depth + 1) === undefined,
    )?.seq;
  }

  /** The changes to the files whose path is or ends with this, also under their earlier names. */
  touching(name: string): Touch[] {
    const found = this.touches(name).filter(
      ({ path }) => path === name || path.endsWith(`/${name}`),
    );
    const seen = new Set(found.map(({ path }) => path));
    let newest = found;
    for (let step = 0; step < MAX_CHAIN && newest.length > 0; step++) {
      newest = newest.flatMap(({ seq, from }) => {
        if (!from || seen.has(from)) return [];
        seen.add(from);
        // Another file may have taken the name since.
        const until = COMMITS.newest(this.ledger.map, seq)?.time ?? 0;
        return this.touches(from).filter(
          (each) =>
            each.path === from && (COMMITS.newest(this.ledger.map, each.seq)?.time ?? 0) <= until,
        );
      });
      for (const touch of newest) found.push(touch);
    }
    return found;
  }

  private touches(name: string): Touch[] {
    return TOUCHES.all(this.ledger.map, fileKey(name))
      .filter(([seq]) => seq <= this.ledger.upTo)
      .map(([seq, among, prose, verb, path, from]) => ({ seq, among, prose, verb, path, from }));
  }

  private read(list: RecordList<number>, name: string): Noted[] {
    const { map, upTo } = this.ledger;
    return list
      .all(map, name)
      .flatMap((seq) => (seq <= upTo && COMMITS.newest(map, seq)) || [])
      .filter(({ time }) => time <= this.at);
  }

  private byHash(start: string): Noted[] {
    return this.read(NAMED, short(start)).filter(({ hash }) => hash.startsWith(start));
  }

  private reverts({ seq, time, reverts }: Noted, commit: Noted): boolean {
    const named = (reverts?.hashes ?? []).flatMap((hash) => this.byHash(hash));
    const isEarlier = (other: Noted): boolean => (other.time - time || other.seq - seq) < 0;
    const latestCalled = (alias: string): Noted[] =>
      this.read(NAMED, alias)
        .filter(isEarlier)
        .sort((a, b) => b.time - a.time || b.seq - a.seq)
        .slice(0, 1);
    const targets =
      named.length > 0 ? named : (reverts?.aliases ?? []).flatMap(latestCalled).slice(0, 1);
    // A rebased copy has another hash, and the same date and subject.
    return targets.some(
      (target) =>
        target.hash === commit.hash ||
        (target.time === commit.time && target.aliases.at(-1) === commit.aliases.at(-1)),
    );
  }
}
