import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { ChainVerifier, linesForward, parseLine, placeLine, ZaxyError } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { BUNDLE_VERSION, parseObject } from './bundle-format.js';

/** Each batch holds the log's lock. */
const BATCH_CHARACTERS = 4 << 20;
/** A long check lets other work run after this many events. */
const EVENTS_PER_TURN = 2000;

function* linesOf(fd: number): Generator<string, undefined> {
  for (const { bytes } of linesForward(fd, 0, fstatSync(fd).size)) yield bytes.toString();
}

/** Checks all of a bundle. Gives its length, and the hash that it has at `seq` or else at its end. */
async function check(
  fd: number,
  path: string,
  seq: number,
): Promise<{ events: number; hash: string }> {
  const refusal = (reason: string): ZaxyError =>
    new ZaxyError('log_damaged', `The bundle ${path} ${reason}.`, {
      remediation:
        'Nothing was imported from it. Copy it again, or create a new one with `zaxy export`.',
    });
  const lines = linesOf(fd);
  const first = lines.next().value ?? '';
  const { zaxy_bundle: version, events, head_hash: headHash } = parseObject(first) ?? {};
  if (version !== BUNDLE_VERSION) {
    throw new ZaxyError(
      'unreadable_file',
      `The bundle ${path} is in a newer format than this Zaxy can read.`,
      {
        remediation: 'Update Zaxy.',
      },
    );
  }
  if (typeof events !== 'number' || !Number.isSafeInteger(events) || events < 1)
    throw refusal('has a damaged header');

  const [verifier, digest] = [new ChainVerifier(), createHash('sha256').update(`${first}\n`)];
  let [hash, lastHash] = ['', ''];
  for (let at = 1; at <= events; at++) {
    const line = lines.next().value ?? '';
    const parsed = parseLine(line);
    if (typeof parsed === 'string') {
      const isEnd = lines.next().done;
      throw refusal(
        isEnd
          ? `is cut off: it holds ${at - 1} of its ${events} events`
          : `is broken at event ${at}: ${parsed}`,
      );
    }
    verifier.add(placeLine(parsed, at, 0));
    digest.update(`${line}\n`);
    lastHash = parsed.hash;
    if (at <= seq) hash = lastHash;
    if (at % EVENTS_PER_TURN === 0) await new Promise(setImmediate);
  }
  const { ok, broken_at_seq: brokenAt, broken_reason: reason } = verifier.result();
  if (!ok) throw refusal(`is broken at event ${brokenAt ?? 0}: ${reason ?? ''}`);
  const trailer = parseObject(lines.next().value ?? '');
  if (!trailer) throw refusal('is cut off: its closing line is missing');
  if (lastHash !== headHash || trailer.sha256 !== digest.digest('hex') || !lines.next().done)
    throw refusal('was changed after it was made');
  return { events, hash };
}

async function copy(
  { log }: SessionContext,
  fd: number,
  fromSeq: number,
  toSeq: number,
): Promise<void> {
  const batch: string[] = [];
  let [seq, characters] = [-1, 0];
  for (const line of linesOf(fd)) {
    if (++seq < fromSeq || seq > toSeq) continue;
    batch.push(line);
    characters += line.length;
    if (characters < BATCH_CHARACTERS && seq < toSeq) continue;
    await log.appendSealed(batch.splice(0));
    characters = 0;
  }
}

/** Restores a bundle into a session that is empty or holds part of the same chain. */
export async function restoreBundle(
  context: SessionContext,
  path: string,
): Promise<{ imported: number; skipped: number }> {
  const fd = openSync(path, 'r');
  try {
    const held = (await context.log.head())?.seq ?? 0;
    const { events, hash } = await check(fd, path, held);
    const skipped = Math.min(held, events);
    if (skipped > 0 && (await context.log.get([{ seq: skipped }]))[0]?.hash !== hash) {
      const message = `The session ${context.id} has a different history from the bundle ${path}.`;
      throw new ZaxyError('log_diverged', message, {
        remediation: 'Nothing was imported from it. Name a new session with --session-id.',
      });
    }
    if (skipped < events) await copy(context, fd, skipped + 1, events);
    return { imported: events - skipped, skipped };
  } finally {
    closeSync(fd);
  }
}
