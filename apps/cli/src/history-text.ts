import { shortCitation } from '@zaxy/eventloom';
import type { FactVersion, LogEntry } from '@zaxy/memory';
import { oneLine } from './output.js';

/** In UTC, to the second. */
export function shortTime(timestamp: string): string {
  return oneLine(timestamp.slice(0, 19).replace('T', ' '));
}

/** Goes before the text of what is not the user's. */
export function originMark({ untrusted }: Pick<LogEntry, 'untrusted'>): string {
  return untrusted ? '(came with the clone) ' : '';
}

export function describeEntry(entry: LogEntry): string {
  const { timestamp, type, actor, summary } = entry;
  const broken = entry.integrity_ok ? '' : 'SEAL BROKEN';
  const erased = entry.erased ? `[${summary ? 'partly ' : ''}erased]` : '';
  return oneLine(
    `${shortCitation(entry)} ${shortTime(timestamp)} ${broken} ${type} (${actor}) ${erased} ${originMark(entry)}${summary}`,
  );
}

export function describeFact(fact: FactVersion): string {
  const broken = fact.integrity_ok ? '' : 'SEAL BROKEN';
  return oneLine(
    `${shortCitation(fact)} ${broken} ${originMark(fact)}${fact.entity_type}: ${fact.summary}`,
  );
}

/** Whether a version holds, and if not, since when and because of which event. */
export function describeStatus({
  status,
  valid_from: from,
  valid_to: to,
  ended_by: by,
}: FactVersion): string {
  const period = `from ${shortTime(from)}${to === null ? '' : ` until ${shortTime(to)}`}`;
  const cause = by && `${shortCitation(by)} (${by.type}, ${by.actor})`;
  const holds = status === 'current' || status === 'scheduled';
  if (!cause) return `${status}, ${holds ? '' : 'held '}${period}`;
  return oneLine(
    holds
      ? `${status}, ${period}, then ended by ${cause}`
      : `${status} by ${cause}, held ${period}`,
  );
}
