import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { moment, shortCitation } from '../format.js';
import { keepScroll, keptScroll } from '../kept-scroll.js';
import { Badge, Kind, Summary } from '../parts.js';
import { amend, go } from '../route.js';
import type { Range, Row, Rows } from './rows.js';

const ROW = 44;
const PLACE = 'events';
const OVERSCAN = 6;
/** Browsers cap an element's height. Past this one, a pixel of scrolling covers more of the list. */
const MAX_HEIGHT = 8_000_000;

interface ListProps {
  rows: Rows;
  /** The event that is open. */
  openSeq: number;
  onRange: (range: Range) => void;
}

function Cells({ entry }: { entry: Row }): VNode {
  return (
    <>
      <time>{moment(entry.happened_at)}</time>
      <Kind type={entry.type} />
      <span class="summary">
        {!entry.integrity_ok && <Badge tone="bad">Seal broken</Badge>}
        {entry.untrusted && <Badge tone="warn">Came with the clone</Badge>}
        {entry.hidden && <Badge tone="plain">No longer trusted</Badge>}
        {entry.erased && <Badge tone="plain">Erased</Badge>}
        {entry.type === 'transcript.turn' ? entry.summary : <Summary text={entry.summary} />}
      </span>
      <span class="actor">{entry.origin?.author ?? entry.actor}</span>
    </>
  );
}

/** Only the rows in view exist. Hand-written: rows of one height need no more than a division. */
export function EventList({ rows, openSeq, onRange }: ListProps): VNode {
  const { count = 0 } = rows;
  const scroller = useRef<HTMLDivElement>(null);
  const [{ top, height }, setView] = useState({ top: 0, height: 0 });
  const [cursor, setCursor] = useState(0);
  const measure = (): void =>
    setView({ top: scroller.current?.scrollTop ?? 0, height: scroller.current?.clientHeight ?? 0 });

  const full = count * ROW;
  const scale = full > MAX_HEIGHT ? (full - height) / (MAX_HEIGHT - height) : 1;
  const offset = top * scale;
  const first = Math.max(0, Math.floor(offset / ROW) - OVERSCAN);
  const last = Math.min(count - 1, Math.ceil((offset + height) / ROW) + OVERSCAN);
  const scrollTo = (to: number): void => {
    scroller.current?.scrollTo(0, to / scale);
    measure();
  };

  useLayoutEffect(() => {
    scroller.current?.scrollTo(0, keptScroll(PLACE));
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => keepScroll(PLACE, scroller.current?.scrollTop ?? 0), [top, openSeq]);
  useLayoutEffect(() => onRange([first, last]), [first, last]);

  // New events arrive at the top, and must not move what is being read further down.
  const arrived = useRef(count);
  useLayoutEffect(() => {
    const added = count - arrived.current;
    arrived.current = count;
    if (added > 0 && top > 0) scrollTo(offset + added * ROW);
    if (cursor > 0) setCursor(Math.max(0, cursor + added));
  }, [count]);

  const open = (index: number, navigate = go): void => {
    const entry = rows.at(index);
    if (entry) navigate({ event: shortCitation(entry.citation) });
  };
  const page = Math.floor(height / ROW);
  const moves: Record<string, number> = {
    ...{ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 },
    ...{ PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity },
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === 'Enter') open(cursor);
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    const from = cursor < first || cursor > last ? Math.ceil(offset / ROW) : cursor;
    const next = Math.max(0, Math.min(count - 1, from + move));
    setCursor(next);
    scrollTo(Math.max((next + 1) * ROW - height, Math.min(offset, next * ROW)));
    if (openSeq) open(next, amend);
  };

  const row = (index: number): VNode => {
    const entry = rows.at(index);
    return (
      <div
        key={index}
        id={`row-${index}`}
        class={`row ${index === cursor ? 'cursor' : ''} ${entry === undefined ? 'loading' : ''}`}
        role="option"
        aria-selected={entry?.seq === openSeq}
        aria-posinset={index + 1}
        aria-setsize={count}
        style={{ top: `${top + index * ROW - offset}px`, height: `${ROW}px` }}
        onClick={() => {
          setCursor(index);
          open(index);
        }}
      >
        {entry && <Cells entry={entry} />}
        {entry === null && <span class="unreadable">This line of the log cannot be read</span>}
      </div>
    );
  };
  return (
    <div
      ref={scroller}
      class="events"
      role="listbox"
      aria-label="Events, newest first"
      aria-activedescendant={`row-${cursor}`}
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${Math.min(full, MAX_HEIGHT)}px` }}>
        {Array.from({ length: last - first + 1 }, (_, index) => row(first + index))}
      </div>
    </div>
  );
}
