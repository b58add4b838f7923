import { existsSync, fstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCodeOf } from '@zaxy/eventloom';
import { hasCommitsFromElsewhere } from '../git/history.js';
import { isTracked } from '../git/tracking.js';
import type { Settings } from '../settings/settings.js';
import { readState, writeState } from '../util/state-file.js';
import { Clone } from './clone.js';
import { eventsOf, withFile, type OpenFile } from './open-file.js';
import { ALL_OWN, fingerprinter, isWithin, ownAmong, sortEvents } from './sorting.js';
import type { Content, Sorted } from './sorting.js';

// Zaxy appends to a log, and git replaces the file. So a file that Zaxy has not seen is the only
// way for a stranger's events to arrive, and only then is git asked. The hard link in git's folder
// still holds the file as it was, which says what had been recorded here.

/** What is known of the log's file. */
interface Known extends Sorted {
  file: string;
  /** Whether git ever delivered it. Until then, every event is the user's. */
  isShared: boolean;
  /** The file that the link held when this one arrived. Its events have been counted. */
  previous?: string;
}

/** The events of a log that may not instruct. */
export interface Untrusted {
  has(seq: number): boolean;
  count: number;
  lostRules: number;
  /** Changes when the log's file is replaced or rewritten. */
  version: string;
}

/** An event as a rewrite found it, unless the rewrite adds it, and as it is to be written. */
export type Rewritten = [found: Content | undefined, written: Content];

/** It fits no file, so the next look sorts the log by fingerprints alone. */
const UNSORTED: Known = {
  ...ALL_OWN,
  file: '',
  isShared: true,
  last: { seq: 0, hash: '', position: 0 },
};

function describes(known: Known, log: OpenFile, link: OpenFile | undefined): boolean {
  // A project that was copied, or moved to another disk, has new ids.
  const isSame = known.file === log.id || (link?.id === log.id && known.previous !== log.id);
  if (!isSame || !known.last) return isSame;
  const [found] = eventsOf(log, known.last);
  return found?.hash === known.last.hash && found.position === known.last.position;
}

/** Which events of a session's file log were recorded here, and which came through git. */
export class LogOrigins {
  private readonly location: string;
  /** What could not be saved, as when git's folder is read-only. */
  private unsaved: Known | undefined;

  private constructor(
    readonly clone: Clone,
    folder: string,
    private readonly session: string,
  ) {
    this.location = join(folder, `${session}.jsonl`);
  }

  /** Undefined outside git. */
  static of(settings: Settings, session: string): LogOrigins | undefined {
    const clone = Clone.of(settings);
    return clone && new LogOrigins(clone, settings.eventloomPath, session);
  }

  /** Call it before a write, and before the link is moved. Returns whether the link may be moved. */
  notice(): boolean {
    return this.look().isSaved;
  }

  /** For a file that Zaxy has just created, though git may still list its name. */
  noticeCreated(): void {
    // Earlier versions of the log may be left, which a repair would take in.
    const isShared = this.saved()?.isShared ?? false;
    withFile(this.location, (log) => log && this.save({ ...ALL_OWN, file: log.id, isShared }));
  }

  /**
   * Runs `rewrite`, which puts `events` in the log's own file, from the log and its `copies`. Each
   * stays whose it was. Call it under the log's lock.
   */
  rewriting(copies: readonly string[], events: Iterable<Rewritten>, rewrite: () => void): void {
    const { known = ALL_OWN } = this.look();
    const beside = copies.filter((path) => dirname(path) === dirname(this.location));
    const delivered = beside.filter((path) => isTracked(path) || hasCommitsFromElsewhere(path));
    const isShared = this.isShared();
    if (!isShared && delivered.length === 0) {
      rewrite();
      return;
    }

    // Any copy of a shared log may hold the others' events too.
    const ownCopies = isShared ? [] : copies.filter((path) => !delivered.includes(path));
    const ownIn = (path: string, sorted: Sorted): string[] =>
      withFile(path, (file) => (file ? ownAmong(eventsOf(file), sorted) : []));
    const before = new Set([
      ...this.keptOwn(),
      ...ownIn(this.location, known),
      ...ownCopies.flatMap((path) => ownIn(path, ALL_OWN)),
    ]);
    const [own, foundAs, writtenAs] = [new Set(before), fingerprinter(), fingerprinter()];
    for (const [found, written] of events) {
      const fingerprint = writtenAs(written);
      if (!found || before.has(foundAs(found))) own.add(fingerprint);
    }
    // Before, in case of a crash, and after, in case another process has looked meanwhile.
    this.write(UNSORTED, own);
    try {
      rewrite();
    } finally {
      this.write(UNSORTED, own);
    }
  }

  /** Whether git has ever delivered the log. */
  isShared(): boolean {
    return this.look().known?.isShared ?? false;
  }

  /** Undefined when there is none, or the user has adopted them. */
  untrusted(): Untrusted | undefined {
    const { foreign, lostRules, file, last } = this.look().known ?? UNSORTED;
    if (foreign.length === 0 || this.clone.isAdopted()) return undefined;
    const count = foreign.reduce((sum, [first, last]) => sum + last - first + 1, 0);
    const version = `${file} ${last?.hash ?? ''}`;
    return { has: (seq) => isWithin(foreign, seq), count, lostRules: lostRules.length, version };
  }

  /** A file of the session's that no commit can reach. */
  pathOf(extension: string): string {
    return join(this.clone.stateFolder, `${this.session}.${extension}`);
  }

  private saved(): Known | undefined {
    return readState<Known>(this.pathOf('origins')) as Known | undefined;
  }

  /** A branch may lack them for a while, so they are kept for good. */
  private keptOwn(): string[] {
    return readState<{ events: string[] }>(this.pathOf('own'))?.events ?? [];
  }

  private look(): { known?: Known; isSaved: boolean } {
    // In this order: another process saves first, and only then moves the link and appends.
    return withFile(this.pathOf('jsonl'), (link) =>
      withFile(this.location, (log) => {
        if (!log) return { isSaved: true };
        const saved = this.saved();
        if (saved && describes(saved, log, link)) return { known: saved, isSaved: true };
        if (this.unsaved && describes(this.unsaved, log, undefined))
          return { known: this.unsaved, isSaved: false };
        return this.meet(log, link, saved);
      }),
    );
  }

  private isFromGit({ isPrivate }: OpenFile, isFirstLook: boolean): boolean {
    if (isTracked(this.location))
      return !isFirstLook || !isPrivate || hasCommitsFromElsewhere(this.location);
    // The user may have untracked it before Zaxy ever ran here.
    return (
      isFirstLook && !isPrivate && hasCommitsFromElsewhere(this.location, { ifTooLong: false })
    );
  }

  private meet(
    log: OpenFile,
    link: OpenFile | undefined,
    saved: Known | undefined,
  ): { known: Known; isSaved: boolean } {
    // While git works, the file may be half written, and not yet listed as tracked.
    const isArriving = !log.isPrivate && existsSync(join(this.clone.gitDir, 'index.lock'));
    const isShared = isArriving || saved?.isShared === true || this.isFromGit(log, !saved);
    const previous = link?.id === log.id ? undefined : link?.id;
    const isCounted = !isShared || !saved || !link || link.id === saved.previous;
    const latest = isCounted ? [] : ownAmong(eventsOf(link), saved);
    const own = new Set(isShared ? [...this.keptOwn(), ...latest] : []);
    const expected = [...(saved?.lostRules ?? []), ...latest];
    const sorted = isShared ? sortEvents(eventsOf(log), own, expected) : ALL_OWN;
    const known = { ...sorted, file: log.id, isShared, previous };
    const isWhole = !isArriving && (!isShared || fstatSync(log.fd).size === log.size);
    return { known, isSaved: isWhole && this.save(known, own) };
  }

  private write(known: Known, own?: ReadonlySet<string>): void {
    this.clone.register();
    if (own?.size) writeState(this.pathOf('own'), { events: [...own] });
    writeState(this.pathOf('origins'), known);
  }

  private save(known: Known, own?: ReadonlySet<string>): boolean {
    try {
      // The repository may have been deleted under a running process, which must not make a new one.
      if (!existsSync(this.clone.gitDir)) return false;
      this.write(known, own);
      return true;
    } catch (error) {
      if (!systemCodeOf(error)) throw error;
      this.unsaved = known;
      return false;
    }
  }
}
