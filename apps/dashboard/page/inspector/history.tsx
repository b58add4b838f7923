import type { FactVersion } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useApi } from '../api.js';
import { counted, day } from '../format.js';
import { Badge, Cite, Problem, Summary } from '../parts.js';

const MAX_SHOWN = 100;

function Version({ version, isOpen }: { version: FactVersion; isOpen: boolean }): VNode {
  const { status, valid_from: from, valid_to: to, ended_by: ender } = version;
  return (
    <li class={status} aria-current={isOpen}>
      <span class="spread">
        <Badge tone={status === 'current' ? 'good' : 'plain'}>{status}</Badge>
        <Cite citation={version.citation} />
      </span>
      <p class="clamp">
        <Summary text={version.summary} />
      </p>
      <small>
        {version.actor} · {to ? `${day(from)} to ${day(to)}` : `since ${day(from)}`}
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
