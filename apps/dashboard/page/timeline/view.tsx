import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../src/index.js';
import { useApi, useTick } from '../api.js';
import { counted, figure, hueOf, seqOf } from '../format.js';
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

const SESSIONS_POLL_MS = 30_000;

function Sessions({ session: own, session_ids: ids }: Overview): VNode {
  const { data } = useApi('sessions', {}, `${useTick(SESSIONS_POLL_MS)} ${ids.length}`);
  const known = new Map([...(data?.sessions ?? []), own].map((each) => [each.session_id, each]));
  return (
    <nav aria-label="Sessions" class="sessions">
      <h2>Sessions</h2>
      {ids.map((id) => {
        const status = known.get(id);
        return (
          <a class="item" href={`#${toQuery({ session: id })}`} aria-current={status === own}>
            <span class="name">{id}</span>
            {status?.integrity_ok && <small>{figure(status.event_count)}</small>}
            {status?.integrity_ok === false && <Badge tone="bad">Broken</Badge>}
          </a>
        );
      })}
    </nav>
  );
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
        <Sessions {...overview} />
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
