import { ZaxyError } from './errors.js';
import type { LogEvent } from './event.js';
import { parseLine } from './format/envelope.js';
import type { SealedEvent } from './format/seal.js';

/** Parses lines sealed elsewhere, and refuses them unless they continue the chain from `head`. */
export function parseContinuation(
  lines: readonly string[],
  head: Pick<LogEvent, 'seq' | 'hash'> | undefined,
): SealedEvent[] {
  let previous = head;
  return lines.map((line) => {
    const seq = (previous?.seq ?? 0) + 1;
    const parsed = line.includes('\n') ? 'the line contains a line break' : parseLine(line);
    if (typeof parsed === 'string') {
      throw new ZaxyError('log_damaged', `Event ${seq} cannot be copied: ${parsed}.`, {
        remediation: 'Run `zaxy verify` on the source.',
      });
    }
    if ((parsed.seq ?? seq) !== seq || parsed.prevHash !== (previous?.hash ?? null)) {
      const end = previous ? `event ${previous.seq} (${previous.hash.slice(0, 12)})` : 'no event';
      const message = `Event ${parsed.seq ?? seq} (${parsed.hash.slice(0, 12)}) does not continue a log that ends with ${end}.`;
      throw new ZaxyError('log_diverged', message, {
        remediation:
          'Copy it into a session that is empty, or that has only earlier events of the same log.',
      });
    }
    previous = { seq, hash: parsed.hash };
    return { ...parsed, seq };
  });
}
