import { closeSync, fstatSync, openSync, statSync } from 'node:fs';
import { isConflictMarker, linesForward, parseLine, placeLine } from '@zaxy/eventloom';
import { ERASURE_EVENT, remainsOf, sealHolds, sha256, tryParseTime } from '@zaxy/eventloom';
import { vouchersOf, ZaxyError, type LogEvent, type Voucher } from '@zaxy/eventloom';

/** An event under one number and hash. It keeps bytes, since parsed they would fill the heap. */
export interface Sealed {
  seq: number;
  hash: string;
  prevHash: string | null;
  type: string;
  time: number;
  /** Its line as each file has it, and as erasures leave it. */
  spellings: Buffer[];
  /** The first file that has it. */
  path: string;
}

export interface Gathered {
  events: Sealed[];
  /** Whether the first file has conflict markers or repeats a number. */
  isForked: boolean;
  /** The files that end in an interrupted write, which nobody was told had succeeded. */
  torn: string[];
}

const MAX_BYTES = 2 ** 31;

export function parsed({ seq }: { seq: number }, line: Buffer): LogEvent {
  const found = parseLine(line.toString());
  if (typeof found === 'string') throw new Error(`Event ${seq} was readable, but now ${found}.`);
  return placeLine(found, seq, 0);
}

function beyondRepair(path: string, detail: string): ZaxyError {
  return new ZaxyError(
    'log_damaged',
    `${path} is damaged in a way that no fork explains: ${detail}.`,
    {
      remediation:
        'Nothing was changed. Restore or remove that line, then run `zaxy repair` again.',
    },
  );
}

function addSpelling({ spellings }: Sealed, line: Buffer): void {
  if (!spellings.some((each) => each.equals(line))) spellings.push(line);
}

function readInto(
  byHash: Map<string, Sealed>,
  path: string,
): { isForked: boolean; isTorn: boolean } {
  const fd = openSync(path, 'r');
  try {
    let [isForked, previous] = [false, 0];
    let unreadable: string | undefined;
    for (const line of linesForward(fd, 0, fstatSync(fd).size)) {
      if (unreadable) throw beyondRepair(path, `after event ${previous}, ${unreadable}`);
      const event = parseLine(line.bytes.toString());
      if (typeof event === 'string') {
        if (isConflictMarker(line)) isForked = true;
        else unreadable = event;
        continue;
      }
      const { hash, prevHash, type } = event;
      const seq = event.seq ?? (byHash.get(prevHash ?? '')?.seq ?? 0) + 1;
      const time = tryParseTime(event.timestamp) ?? 0;
      const known = byHash.get(hash) ?? { seq, hash, prevHash, type, time, spellings: [], path };
      byHash.set(hash, known);
      addSpelling(known, line.bytes);
      isForked ||= seq <= previous;
      previous = seq;
    }
    return { isForked, isTorn: unreadable !== undefined };
  } finally {
    closeSync(fd);
  }
}

function vouchersByHash(events: readonly Sealed[]): Map<string, Voucher[]> {
  const byHash = new Map<string, Voucher[]>();
  const vouchers = events
    .filter(({ type }) => type === ERASURE_EVENT)
    .flatMap((event) => event.spellings.map((line) => parsed(event, line)))
    .filter(sealHolds)
    .flatMap(vouchersOf);
  for (const each of vouchers) byHash.set(each.hash, [...(byHash.get(each.hash) ?? []), each]);
  return byHash;
}

/** Sealing a changed line again would hide the change, so only vouched spellings count. */
function keepVouched(event: Sealed, vouchers: readonly Voucher[]): void {
  for (const line of event.spellings)
    for (const voucher of vouchers) addSpelling(event, remainsOf(line, voucher) ?? line);
  event.spellings = event.spellings.filter(
    (line) =>
      vouchers.some(({ remains }) => remains === sha256(line)) || sealHolds(parsed(event, line)),
  );
  if (event.spellings.length === 0)
    throw beyondRepair(event.path, `the content of event ${event.seq} does not match its hash`);
}

/** Every event in a log and its copies, once for each hash. */
export function gather(paths: readonly string[]): Gathered {
  if (paths.reduce((sum, path) => sum + statSync(path).size, 0) > MAX_BYTES) {
    throw new ZaxyError('limit_exceeded', 'The log and its copies are larger than 2 GiB.', {
      remediation: 'Move all copies but one away, and repair with one at a time.',
    });
  }
  const byHash = new Map<string, Sealed>();
  const files = paths.map((path) => readInto(byHash, path));
  const events = [...byHash.values()];
  const vouchers = vouchersByHash(events);
  for (const event of events) keepVouched(event, vouchers.get(event.hash) ?? []);
  return {
    events,
    isForked: files[0]?.isForked ?? false,
    torn: paths.filter((_, at) => files[at]?.isTorn),
  };
}
