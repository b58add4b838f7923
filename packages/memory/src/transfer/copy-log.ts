import {
  verifyLog,
  ZaxyError,
  type EventLog,
  type LogEvent,
  type Verification,
} from '@zaxy/eventloom';

export interface CopyResult {
  session_id: string;
  from: string;
  to: string;
  copied_events: number;
  /** How many of them were erasures, which the target has carried out. */
  copied_erasures: number;
  /** Events that the target has and the source lacks. When there are any, nothing was copied. */
  target_ahead_by: number;
  /** The target's newest event. */
  head: { seq: number; hash: string };
}

/** Each batch holds the target's lock, so it is kept short. */
const BATCH_CHARACTERS = 4 << 20;

/** Fast-forwards `target` to `source`. Both are verified, and diverged chains are refused. */
export async function copyLog(source: EventLog, target: EventLog): Promise<CopyResult> {
  const targetHead = await target.head();
  const sourceHead = await source.head();
  if (!sourceHead) {
    throw new ZaxyError('not_found', `${source.location} has no events.`, {
      remediation: 'Name the session with --session-id.',
    });
  }
  if (targetHead) await assertOneChain([source, sourceHead], [target, targetHead]);
  const { erasures } = await assertVerifies(source);
  const copied = await copyAfter(targetHead?.seq ?? 0, source, target);
  await assertVerifies(target);

  const { seq, hash } = (await target.head()) ?? sourceHead;
  return {
    session_id: source.session,
    from: source.location,
    to: target.location,
    copied_events: copied,
    copied_erasures: erasures.filter((each) => each.seq > (targetHead?.seq ?? 0)).length,
    target_ahead_by: Math.max(0, (targetHead?.seq ?? 0) - sourceHead.seq),
    head: { seq, hash },
  };
}

type Side = [log: EventLog, head: LogEvent];

async function assertOneChain(...sides: [Side, Side]): Promise<void> {
  const [[, shorter], [longer]] = sides.toSorted((a, b) => a[1].seq - b[1].seq) as [Side, Side];
  const [counterpart] = await longer.get([{ seq: shorter.seq }]);
  if (counterpart?.hash === shorter.hash) return;
  const heads = sides.map(
    ([{ location }, { seq, hash }]) => `${location} ends with event ${seq} (${hash})`,
  );
  throw new ZaxyError('log_diverged', `The logs have diverged: ${heads.join(', and ')}.`, {
    remediation:
      'Nothing was copied. To keep both, rename the log file to a new session id and push that.',
  });
}

async function assertVerifies(log: EventLog): Promise<Verification> {
  const verification = await verifyLog(log);
  const { ok, broken_at_seq: seq, broken_reason: reason } = verification;
  if (ok) return verification;
  const message = `${log.location} fails verification at event ${String(seq)}: ${String(reason)}.`;
  throw new ZaxyError('log_damaged', message, {
    remediation: 'Restore that log from a backup, then copy again.',
  });
}

async function copyAfter(seq: number, source: EventLog, target: EventLog): Promise<number> {
  let batch: string[] = [];
  let [size, count] = [0, 0];
  for await (const { line } of source.read({ from: { seq: seq + 1 } })) {
    batch.push(line);
    count++;
    size += line.length;
    if (size < BATCH_CHARACTERS) continue;
    await target.appendSealed(batch);
    [batch, size] = [[], 0];
  }
  await target.appendSealed(batch);
  return count;
}
