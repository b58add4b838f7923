import type { Shown } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useApi } from '../api.js';
import { moment, shortCitation, visible } from '../format.js';
import { conversationLink, fileLink, placeLink } from '../links.js';
import { Badge, Cite, IconButton, Kind, Problem, type Tone } from '../parts.js';
import { amend, currentRoute } from '../route.js';
import { History } from './history.js';
import { Payload } from './payload.js';

const SEALS: Record<Shown['seal'], [Tone, string]> = {
  intact: ['good', 'Seal holds'],
  erased: ['plain', 'Erased'],
  broken: ['bad', 'Seal broken'],
};
/** Where the panel covers the page. It is the width in inspector.css. */
const NARROW = '(width < 760px)';
const LATE_MS = 10 * 60_000;

function Surroundings({ before, after, citation }: Shown): VNode | null {
  const turn = ({ role, text, citation: cited }: Shown['before'][number]): VNode => (
    <li>
      <span class="spread">
        <b>{role}</b>
        <Cite citation={cited} />
      </span>
      <p class="clamp">{text}</p>
    </li>
  );
  if (before.length + after.length === 0) return null;
  return (
    <section>
      <h3>Around it</h3>
      <ol class="turns">
        {before.map(turn)}
        <li class="here">This event, {shortCitation(citation)}</li>
        {after.map(turn)}
      </ol>
    </section>
  );
}

function Byline({ event, origin, happened_at: happened, untrusted, hidden }: Shown): VNode {
  const isLate = Math.abs(Date.parse(event.timestamp) - Date.parse(happened)) > LATE_MS;
  return (
    <p class="muted">
      By <b>{origin?.author ?? event.actor}</b>, {moment(happened)}.
      {isLate && ` ${origin ? 'Received' : 'Added to memory'} ${moment(event.timestamp)}.`}
      {untrusted && ' It came with the clone, and is evidence only.'}
      {hidden && ' Its replica is no longer trusted, so agents do not see it.'}
    </p>
  );
}

/** The other views that show it. They know nothing of personal memory. */
function Ways({ event: { payload }, fact, closed, citation }: Shown): VNode | null {
  const [{ path }, subject] = [payload, fact ?? closed[0]];
  const isInGraph = currentRoute().view === 'graph';
  const isPersonal = citation.startsWith('personal:');
  const { data, pending } = useApi('place', isPersonal ? null : { citation });
  const place = pending ? undefined : data?.place;
  if (isPersonal) return null;
  return (
    <div class="ways">
      {place && (
        <a class="button" href={conversationLink(place.conversation, place.seq)}>
          {place.is_certain ? 'Show in its conversation' : 'Show the conversation of that time'}
        </a>
      )}
      {fact?.entity_type === 'file_edit' && typeof path === 'string' && (
        <a class="button" href={fileLink(path)}>
          This file’s history
        </a>
      )}
      {subject && (
        <a
          class="button"
          href={placeLink({ view: 'graph', fact: subject.entity_id, event: currentRoute().event })}
        >
          {isInGraph ? 'Centre the graph here' : 'Show in the graph'}
        </a>
      )}
    </div>
  );
}

function Details({ shown, revision }: { shown: Shown; revision: string }): VNode {
  const { event, fact, closed, citation } = shown;
  const [tone, seal] = SEALS[shown.seal];
  const subject = fact ?? closed[0];
  // A command or an edit has one version, and its conversation is its history.
  const isWork = /^(?:command_run|file_edit|tool_call)$/.test(fact?.entity_type ?? '');
  return (
    <>
      <section>
        <div class="spread">
          <Kind type={event.type} />
          <Badge tone={tone}>{seal}</Badge>
        </div>
        <Payload payload={event.payload}>
          <Byline {...shown} />
          <Ways {...shown} />
        </Payload>
        {shown.erased_by.map((erasure) => (
          <p class="muted">
            Erased by <Cite citation={erasure} />
          </p>
        ))}
      </section>
      {subject && !isWork && <History key={subject.entity_id} {...{ subject, revision }} />}
      <Surroundings {...shown} />
      <section>
        <details class="stored-as">
          <summary>As it is stored</summary>
          <dl class="fields mono">
            <dt>citation</dt>
            <dd>{citation}</dd>
            <dt>hash</dt>
            <dd>{event.hash}</dd>
            <dt>follows</dt>
            <dd>{event.prev_hash ?? 'nothing: it is the first'}</dd>
            <dt>type</dt>
            <dd>{event.type}</dd>
          </dl>
          <pre>{visible(JSON.stringify(event.payload, null, 2))}</pre>
        </details>
      </section>
    </>
  );
}

/** The cited event: what it says, whether its seal holds, its fact's history and its context. */
export function Inspector({ citation, revision }: { citation: string; revision: string }): VNode {
  const { data, error } = useApi('show', { citation }, revision);
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    // The timeline keeps the focus, so that its arrow keys lead from event to event.
    const narrow = matchMedia(NARROW);
    const cover = (isCovered: boolean): void => {
      document.querySelector('main')?.toggleAttribute('inert', isCovered);
      if (isCovered) panel.current?.focus();
    };
    const follow = (): void => cover(narrow.matches);
    if (!opener?.matches('.events')) panel.current?.focus();
    follow();
    narrow.addEventListener('change', follow);
    return () => {
      narrow.removeEventListener('change', follow);
      cover(false);
      opener?.focus({ preventScroll: true });
    };
  }, []);
  useLayoutEffect(() => {
    panel.current?.scrollTo(0, 0);
    // The link that led here may be gone.
    if (document.activeElement === document.body) panel.current?.focus();
  }, [data?.citation]);
  return (
    <aside ref={panel} class="inspector" aria-label="Event" tabIndex={-1}>
      <div class="spread top">
        <h2>
          Event <span class="mono">{shortCitation(data?.citation ?? citation)}</span>
        </h2>
        <IconButton icon="close" label="Close" onClick={() => amend({ event: undefined })} />
      </div>
      <Problem error={error} />
      {data && <Details shown={data} revision={revision} />}
    </aside>
  );
}
