import type { FactVersion } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useApi } from '../api.js';
import { counted, day } from '../format.js';
import { Badge, Cite, Problem, Summary } from '../parts.js';

const MAX_SHOWN = 100;

const STATUSES: Record<FactVersion['status'], string> = {
  current: 'Current',
  scheduled: 'Not yet in force',
  superseded: 'Replaced',
  invalidated: 'Retired',
  expired: 'Expired',
};

function Standing({ status, may_be_stale: isStale, conflicts_with: rivals }: FactVersion): VNode {
  if (rivals) return <Badge tone="bad">In conflict</Badge>;
  if (isStale) return <Badge tone="warn">May be stale</Badge>;
  return <Badge tone={status === 'current' ? 'good' : 'plain'}>{STATUSES[status]}</Badge>;
}

function periodOf({ valid_from: from, valid_to: to }: FactVersion): string {
  if (from === to) return `stated ${day(from)}, and already out of date by then`;
  return to ? `${day(from)} to ${day(to)}` : `since ${day(from)}`;
}

function Version({ version, isOpen }: { version: FactVersion; isOpen: boolean }): VNode {
  const { status, ended_by: ender } = version;
  return (
    <li class={status} aria-current={isOpen}>
      <span class="spread">
        <Standing {...version} />
        <Cite citation={version.citation} />
      </span>
      <p class="clamp">
        <Summary text={version.summary} />
      </p>
      <small>
        {version.origin?.author ?? version.actor} · {periodOf(version)}
        {ender && status === 'invalidated' && (
          <>
            {' · retired by '}
            <Cite citation={ender.citation} />
          </>
        )}
      </small>
    </li>
  );
}

/** Every version of a fact, newest first, with what it replaced and what replaced it. */
export function History({ subject, revision }: { subject: FactVersion; revision: string }): VNode {
  const { data, error } = useApi('blame', { name: subject.citation }, revision);
  const versions = data?.versions.toReversed() ?? [];
  return (
    <section aria-label="History">
      <h3>History</h3>
      <Problem error={error} />
      <ol class="versions">
        {versions.slice(0, MAX_SHOWN).map((version) => (
          <Version key={version.seq} version={version} isOpen={version.seq === subject.seq} />
        ))}
      </ol>
      {versions.length > MAX_SHOWN && (
        <p class="muted">
          <code>zaxy memory blame</code> lists {counted(versions.length - MAX_SHOWN, 'older one')}.
        </p>
      )}
    </section>
  );
}
