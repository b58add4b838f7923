import type { RecentFact, RecentFacts, RecentList } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useApi, type Loaded } from '../api.js';
import { counted, day, figure, hueOf } from '../format.js';
import { Problem, SearchBox } from '../parts.js';
import { linkTo } from '../route.js';
import { centreOn } from './places.js';
import { endingOf, labelOf, nounOf } from './words.js';

const LISTS: RecentList[] = ['facts', 'conversations', 'files', 'commands'];
const PAGE = 60;

/** What a drawing can start from. */
export interface Starts {
  lists: Record<RecentList, Loaded<RecentFacts>>;
  text: string;
  onSearch: (text: string) => void;
  onMore: (list: RecentList) => void;
}

export function useStarts(session: string | undefined, revision: string): Starts {
  const [text, setText] = useState('');
  const [limits, setLimits] = useState<Partial<Record<RecentList, number>>>({});
  const useList = (list: RecentList): Loaded<RecentFacts> =>
    useApi('facts', { session_id: session, list, text, limit: limits[list] ?? PAGE }, revision);
  return {
    lists: {
      facts: useList('facts'),
      conversations: useList('conversations'),
      files: useList('files'),
      commands: useList('commands'),
    },
    text,
    onSearch: (next) => {
      setText(next);
      setLimits({});
    },
    onMore: (list) => setLimits({ ...limits, [list]: (limits[list] ?? PAGE) + PAGE }),
  };
}

/** The start that promises the most. Null when there is none, undefined until that is known. */
export function openingOf({ lists }: Starts): RecentFact | null | undefined {
  for (const { data, pending } of LISTS.map((list) => lists[list])) {
    if (pending || !data) return undefined;
    const best = data.facts.find(({ entity_type: type, count }) => type === 'decision' || count);
    if (data.facts.length > 0) return best ?? data.facts[0];
  }
  return null;
}

function moveFocus(event: KeyboardEvent): void {
  const { nextElementSibling: next, previousElementSibling: previous } = event.target as Element;
  const to = { ArrowDown: next, j: next, ArrowUp: previous, k: previous }[event.key];
  if (to === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  (to as HTMLElement | null)?.focus();
}

function Details({ start }: { start: RecentFact }): VNode {
  const { entity_type: type, count, current } = start;
  const parts = [
    count === undefined
      ? nounOf(type)
      : count && counted(count, type === 'command' ? 'run' : 'edit'),
    day(start.valid_from),
    !current && (Date.parse(start.valid_from) > Date.now() ? 'scheduled' : endingOf(start)),
  ];
  return (
    <small>
      {parts.filter(Boolean).join(' · ')}
      {current && start.may_be_stale && <span class="stale"> · may be stale</span>}
    </small>
  );
}

/** One stop for the Tab key, which would otherwise pass every start on its way to the graph. */
function Choices(props: RecentFacts & { chosen: string | undefined; onMore: () => void }): VNode {
  const { facts, total = 0, chosen, onMore } = props;
  const stop = facts.find(({ entity_id: id }) => id === chosen) ?? facts[0];
  const hidden = total - facts.length;
  return (
    <nav aria-label="Starting points" class="choices" onKeyDown={moveFocus}>
      {facts.map((start) => (
        <a
          key={start.entity_id}
          class={`item ${start.current ? '' : 'ended'}`}
          href={linkTo(centreOn(start.entity_id))}
          title={labelOf(start, start.summary)}
          aria-current={start.entity_id === chosen}
          tabIndex={start === stop ? 0 : -1}
        >
          {start.count === undefined && <i class={`dot ${hueOf(start.entity_type)}`} />}
          <span class="name">
            <span class={start.entity_type === 'file' ? 'path' : 'clamp'}>
              <bdi>{labelOf(start, start.summary)}</bdi>
            </span>
            <Details start={start} />
          </span>
        </a>
      ))}
      {hidden > 0 && (
        <button key="more" type="button" class="button" onClick={onMore}>
          Show {hidden > PAGE ? `${PAGE} of ${figure(hidden)}` : hidden} more
        </button>
      )}
    </nav>
  );
}

export function StartRail(props: Starts & { chosen?: string; chosenType?: string }): VNode {
  const { lists, text, onSearch, onMore, chosen, chosenType } = props;
  const [picked, setPicked] = useState<RecentList | undefined>(undefined);
  const filled = LISTS.filter((list) => lists[list].data?.total);
  const wanted = picked ?? LISTS.find((list) => list === `${chosenType}s`);
  const shown = filled.find((list) => list === wanted) ?? filled[0];
  const listed = shown && lists[shown].data;
  const isSettled = LISTS.every((list) => lists[list].data && !lists[list].pending);
  return (
    <div class="rail facts">
      <SearchBox label="Search the graph" value={text} onSearch={onSearch} />
      <div class="kinds" role="group" aria-label="Kinds of starting point">
        {LISTS.map((list) => (
          <button
            type="button"
            aria-pressed={list === shown}
            disabled={!filled.includes(list)}
            onClick={() => setPicked(list)}
          >
            {list} <small>{figure(lists[list].data?.total ?? 0)}</small>
          </button>
        ))}
      </div>
      <Problem error={LISTS.map((list) => lists[list].error).find(Boolean)} />
      {!shown && isSettled && <p class="tally">Nothing matches.</p>}
      {listed && <Choices key={shown} {...listed} chosen={chosen} onMore={() => onMore(shown)} />}
    </div>
  );
}
