import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../src/index.js';
import { counted, figure, hueOf, seqOf } from '../format.js';
import { sessionsOf } from '../header.js';
import { Badge, Blank, Problem, SearchBox } from '../parts.js';
import { amend, linkTo, toQuery, type Route } from '../route.js';
import { EventList } from './list.js';
import { useAllRows, useFoundRows, type Range } from './rows.js';

/** Families of event types. */
const KINDS = [
  ['Everything', undefined],
  ['Decisions', 'decision'],
  ['Goals and tasks', 'goal,task,handoff'],
  ['Issues', 'issue'],
  ['Rules and notes', 'rule,note,user,context,skill'],
  ['Conversation', 'transcript'],
  ['Commands and edits', 'command,file,tool'],
  ['Reads and corrections', 'memory'],
] as const;

interface ListingProps {
  route: Route;
  revision: string;
}

function AllEvents({ head, route, revision }: ListingProps & { head: number }): VNode {
  const [range, setRange] = useState<Range>([0, 0]);
  const rows = useAllRows(head, range, revision);
  return (
    <>
      <p class="tally">{counted(head, 'event')}, newest first</p>
      <Problem error={rows.error} />
      <EventList rows={rows} openSeq={seqOf(route.event)} onRange={setRange} />
    </>
  );
}

function FoundEvents({ route, revision }: ListingProps): VNode {
  const [range, setRange] = useState<Range>([0, 0]);
  const rows = useFoundRows({ text: route.text, type: route.type }, range, revision);
  if (rows.complete && rows.count === 0) {
    return (
      <Blank title="No event matches">
        <p>
          The search finds text as written. To find an answer,{' '}
          <a href={linkTo({ view: 'playground', ask: route.text })}>ask in the playground</a>.
        </p>
      </Blank>
    );
  }
  const tally = `${counted(rows.count, 'event')} found${rows.complete ? '' : ' so far'}`;
  return (
    <>
      <p class="tally" role="status">
        {rows.count === 0 ? 'Searching…' : tally}
      </p>
      <Problem error={rows.error} />
      <EventList rows={rows} openSeq={seqOf(route.event)} onRange={setRange} />
    </>
  );
}

export function TimelineView({
  overview,
  ...listing
}: ListingProps & { overview: Overview }): VNode {
  const { text = '', type } = listing.route;
  return (
    <div class="split">
      <div class="rail">
        <nav aria-label="Sessions" class="sessions">
          <h2>Sessions</h2>
          {sessionsOf(overview).map(({ session_id: id, event_count, integrity_ok }) => (
            <a
              class="item"
              href={`#${toQuery({ session: id })}`}
              aria-current={id === overview.session.session_id}
            >
              <span class="name">{id}</span>
              {integrity_ok ? (
                <small>{figure(event_count)}</small>
              ) : (
                <Badge tone="bad">Broken</Badge>
              )}
            </a>
          ))}
        </nav>
        <nav aria-label="Kinds of event" class="choices">
          <h2>Show</h2>
          {KINDS.map(([label, types]) => (
            <a class="item" href={linkTo({ type: types })} aria-current={types === type}>
              <i class={`dot ${hueOf(types ?? '')}`} />
              <span class="name">{label}</span>
            </a>
          ))}
        </nav>
      </div>
      <section class="timeline" aria-label="Timeline">
        <SearchBox label="Search events" value={text} onSearch={(text) => amend({ text })} />
        {text.trim() || type ? (
          <FoundEvents key={toQuery({ text, type })} {...listing} />
        ) : (
          <AllEvents head={overview.session.latest_seq} {...listing} />
        )}
      </section>
    </div>
  );
}
