import { toRecord, verifyLog, type EventRecord, type Verification } from '@zaxy/eventloom';
import { checkCount } from '../base/arguments.js';
import type { SessionContext } from '../context/context.js';

export interface Replay {
  integrity: Verification;
  events: EventRecord[];
  /** Whether more events follow. */
  truncated: boolean;
}

const MAX_EVENTS = 1000;
/** Well below the 10 MiB at which an MCP message is refused. */
const MAX_CHARACTERS = 2 << 20;

export async function replay({ log }: SessionContext, fromSeq = 1): Promise<Replay> {
  const from = { seq: checkCount(fromSeq, 'from_seq', Number.MAX_SAFE_INTEGER) };
  const integrity = await verifyLog(log);
  const events: EventRecord[] = [];
  let characters = 0;
  // The verification above reports damage.
  for await (const event of log.read({ from, onDamage: () => undefined })) {
    if (events.length >= MAX_EVENTS || characters >= MAX_CHARACTERS)
      return { integrity, events, truncated: true };
    events.push(toRecord(event));
    characters += event.line.length;
  }
  return { integrity, events, truncated: false };
}
