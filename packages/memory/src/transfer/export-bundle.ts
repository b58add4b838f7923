import { createHash } from 'node:crypto';
import { ChainVerifier, formatTime, ZaxyError, type Damage } from '@zaxy/eventloom';
import type { SessionContext } from '../context/context.js';
import { BUNDLE_VERSION, type BundleHeader, type BundleTrailer } from './bundle-format.js';

export interface Bundle {
  header: BundleHeader;
  /** The text, in pieces. For a chain that does not verify, it throws in place of the trailer. */
  text: AsyncIterable<string>;
}

const PIECE_CHARACTERS = 1 << 18;

async function* bundleText({ log }: SessionContext, header: BundleHeader): AsyncGenerator<string> {
  const [verifier, digest] = [new ChainVerifier(), createHash('sha256')];
  const onDamage = (damage: Damage): void => verifier.damage(damage);
  let piece = `${JSON.stringify(header)}\n`;
  for await (const event of log.read({ toSeq: header.events, onDamage })) {
    verifier.add(event);
    piece += `${event.line}\n`;
    if (piece.length < PIECE_CHARACTERS) continue;
    digest.update(piece);
    yield piece;
    piece = '';
  }
  const { ok, total_events: read, broken_at_seq: seq, broken_reason: reason } = verifier.result();
  if (!ok || read !== header.events) {
    const message = `The log's hash chain is broken at event ${seq ?? read + 1}: ${reason ?? 'it is missing'}.`;
    throw new ZaxyError('log_damaged', message, {
      remediation: 'If an erasure ran meanwhile, export again. Otherwise run `zaxy verify`.',
    });
  }
  const trailer: BundleTrailer = {
    zaxy_bundle_end: true,
    sha256: digest.update(piece).digest('hex'),
  };
  yield `${piece}${JSON.stringify(trailer)}\n`;
}

/** The whole log as it stands now, in a form that `import` verifies and restores. */
export async function exportBundle(context: SessionContext): Promise<Bundle> {
  const head = await context.log.head();
  if (!head) {
    throw new ZaxyError('not_found', `The session ${context.id} has no events.`, {
      remediation: '`zaxy memory status` lists the sessions.',
    });
  }
  if (context.trust.warning())
    context.notice(
      "This log has events that came with a git clone or a pull. A bundle does not mark them: where it is imported, their rules count as the user's own.",
    );
  const header = {
    zaxy_bundle: BUNDLE_VERSION,
    session_id: context.id,
    events: head.seq,
    head_hash: head.hash,
    exported_at: formatTime(Date.now()),
  };
  return { header, text: bundleText(context, header) };
}
