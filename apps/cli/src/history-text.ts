import { parseCitation, shortCitation, splitCitation } from '@zaxy/eventloom';
import type { FactVersion, LogEntry } from '@zaxy/memory';
import { oneLine } from './output.js';

/** In UTC, to the second. */
export function shortTime(timestamp: string): string {
  return oneLine(timestamp.slice(0, 19).replace('T', ' '));
}

export function shortened(citation: string): string {
  const { project, citation: local = citation } = splitCitation(citation) ?? {};
  const { seq, hashPrefix } = parseCitation(local);
  return shortCitation({ seq, hash: hashPrefix, project });
}

/** Goes before the text of what is not the user's. */
export function originMark(marks: Pick<LogEntry, 'untrusted' | 'hidden' | 'origin'>): string {
  const { untrusted, hidden, origin } = marks;
  if (untrusted) return '(came with the clone) ';
  return origin ? `(from ${origin.author}${hidden ? ', no longer trusted' : ''}) ` : '';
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
  conflicts_with: rivals,
}: FactVersion): string {
  const period = `from ${shortTime(from)}${to === null ? '' : ` until ${shortTime(to)}`}`;
  const cause = by && `${shortCitation(by)} (${by.type}, ${by.origin?.author ?? by.actor})`;
  if (rivals) return `${status}, ${period}, IN CONFLICT with ${rivals.map(shortened).join(', ')}`;
  const holds = status === 'current' || status === 'scheduled';
  if (!cause) return `${status}, ${holds ? '' : 'held '}${period}`;
  return oneLine(
    holds
      ? `${status}, ${period}, then ended by ${cause}`
      : `${status} by ${cause}, held ${period}`,
  );
}
