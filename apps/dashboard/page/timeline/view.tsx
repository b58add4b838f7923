import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Overview } from '../../src/index.js';
import { useApi, useTick } from '../api.js';
import { counted, figure, hueOf, seqOf } from '../format.js';
import { Badge, Blank, Problem, SearchBox } from '../parts.js';
import { amend, linkTo, toQuery, type Route } from '../route.js';
import { EventList } from './list.js';
import { useRows, type Range } from './rows.js';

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
          <a
            class="item"
            href={`#${toQuery({ view: 'timeline', session: id })}`}
            aria-current={status === own}
          >
            <span class="name">{id}</span>
            {status?.integrity_ok && <small>{figure(status.event_count)}</small>}
            {status?.integrity_ok === false && <Badge tone="bad">Broken</Badge>}
          </a>
        );
      })}
    </nav>
  );
}

function Events({ route, revision }: ListingProps): VNode {
  const { text = '', type, actor } = route;
  const filter = { text: text.trim() ? text : undefined, type, actor };
  const [range, setRange] = useState<Range>([0, 0]);
  const rows = useRows(filter, range, revision);
  const how = toQuery(filter) ? ' found' : ', by when they happened';
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="toolbar">
        <SearchBox label="Search events" value={text} onSearch={(text) => amend({ text })} />
        <label>
          By
          <select
            aria-label="Actor"
            value={actor ?? ''}
            onChange={({ currentTarget }) => amend({ actor: currentTarget.value })}
          >
            <option value="">anyone</option>
            {rows.actors.map((name) => (
              <option value={name}>{name}</option>
            ))}
          </select>
        </label>
      </div>
      <p class="tally" role="status">
        {rows.count === undefined ? 'Searching…' : counted(rows.count, 'event') + how}
      </p>
      <Problem error={rows.error} />
      {rows.count === 0 && (
        <Blank title="No event matches">
          <p>
            The search finds text as written. To find an answer,{' '}
            <a href={linkTo({ view: 'playground', ask: text })}>ask in the playground</a>.
          </p>
        </Blank>
      )}
      {!!rows.count && (
        <EventList
          key={toQuery(filter)}
          rows={rows}
          openSeq={seqOf(route.event)}
          onRange={setRange}
        />
      )}
    </section>
  );
}

export function TimelineView({
  overview,
  ...listing
}: ListingProps & { overview: Overview }): VNode {
  const { type } = listing.route;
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
      <Events {...listing} />
    </div>
  );
}
