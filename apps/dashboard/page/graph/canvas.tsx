import type { Neighbourhood } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { shortCitation } from '../format.js';
import { IconButton } from '../parts.js';
import { linkTo } from '../route.js';
import { Camera } from './camera.js';
import { Card, Group, type Shown } from './cards.js';
import { grouped, isGroup, isStar, PREVIEW_ROWS, type Grouped, type Item } from './groups.js';
import { draw, type Box, type Direction, type Drawing, type Rows, type Size } from './layout.js';
import { stack } from './stack.js';
import { memberPhase, phaseOf, type Phase } from './time.js';

/** Narrower than this, two groups do not fit side by side. */
const NARROW = 560;

function itemPhase({ members }: Item, time: number): Phase {
  const phases = members.map((member) => memberPhase(member, time));
  return (['holding', 'ended'] as const).find((phase) => phases.includes(phase)) ?? 'future';
}

function Links({ drawing, time }: { drawing: Drawing; time: number }): VNode {
  const phases = new Map(drawing.cards.map(({ item }) => [item.id, itemPhase(item, time)]));
  return (
    <svg width={drawing.width} height={drawing.height}>
      {['plain', 'succession'].map((name) => (
        <marker
          id={name}
          class={name}
          viewBox="0 -4 8 8"
          refX="8"
          orient="auto"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0-3.500L8 0 0 3.500z" />
        </marker>
      ))}
      {drawing.links.map(({ key, label, versions, path, labelAt }) => {
        const [{ source, target, type, citation }] = versions;
        const own = versions.map((edge) => phaseOf(edge, time));
        const ends = [phases.get(source), phases.get(target)];
        const isFuture = ends.includes('future') || own.every((phase) => phase === 'future');
        const kind = type === 'superseded_by' ? 'succession' : 'plain';
        const holds = own.includes('holding') && (kind === 'succession' || !ends.includes('ended'));
        return (
          <g key={key} class={`link ${kind} ${isFuture ? 'future' : holds ? 'holding' : 'ended'}`}>
            <path d={path} marker-end={`url(#${kind})`} />
            {!isFuture && label && (
              <a href={linkTo({ event: shortCitation(citation) })}>
                <text x={labelAt.x} y={labelAt.y}>
                  {label}
                </text>
              </a>
            )}
          </g>
        );
      })}
    </svg>
  );
}

/** Whichever way up fills the frame better. */
function directionFor(graph: Grouped, room: Size): Direction {
  const cramped = ({ width, height }: Drawing): number =>
    Math.max(width / room.width, height / room.height);
  return cramped(draw(graph, 'TB')) < cramped(draw(graph, 'LR')) ? 'TB' : 'LR';
}

const boxOf = ({ cards }: Drawing, id: string): Box | undefined =>
  cards.find(({ item }) => item.id === id)?.box;

export function Canvas(props: Shown & { graph: Neighbourhood }): VNode {
  const { time, openSeq } = props;
  const frame = useRef<HTMLDivElement>(null);
  const scene = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera | undefined>(undefined);
  const graph = useMemo(() => grouped(props.graph), [props.graph]);
  const [room] = useState(
    () => document.querySelector('.stage')?.getBoundingClientRect() ?? screen,
  );
  const [direction] = useState(() => directionFor(graph, room));
  const [rows, setRows] = useState<Rows>({});
  const drawing = useMemo(
    () =>
      room.width < NARROW && isStar(graph) ? stack(graph, rows) : draw(graph, direction, rows),
    [graph, rows],
  );
  const previous = useRef(drawing);
  /** The group that was just opened or closed. */
  const toggled = useRef<string | undefined>(undefined);

  useLayoutEffect(() => {
    if (!frame.current || !scene.current) return undefined;
    camera.current = new Camera(frame.current, scene.current);
    camera.current.fit(drawing, boxOf(drawing, graph.centre));
    const observer = new ResizeObserver(() => {
      camera.current?.follow();
      const open = scene.current?.querySelector('[aria-current="true"]');
      if (open) camera.current?.reveal(open);
    });
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  // A new layout moves every card. The one that is being looked at stays where it was.
  useLayoutEffect(() => {
    const anchor = toggled.current ?? graph.centre;
    const [was, is] = [boxOf(previous.current, anchor), boxOf(drawing, anchor)];
    if (was && is) camera.current?.shift(was.x - is.x, was.y - is.y - (was.height - is.height) / 2);
    const opened = scene.current?.querySelector('.group:has([aria-expanded="true"]:focus)');
    if (toggled.current && opened) camera.current?.reveal(opened);
    previous.current = drawing;
    toggled.current = undefined;
  }, [drawing]);

  const onFocus = ({ target }: FocusEvent): void => {
    if (target instanceof Element && target.matches(':focus-visible'))
      camera.current?.reveal(target);
  };
  return (
    <div class="canvas">
      <div ref={frame} class="frame">
        <div ref={scene} class="scene" role="group" aria-label="The drawing" onFocusIn={onFocus}>
          {drawing.cards.map(({ item, box }) =>
            isGroup(item) ? (
              <Group
                key={item.id}
                {...{ item, box, time, openSeq }}
                rows={rows[item.id] ?? PREVIEW_ROWS}
                onRows={(count) => setRows({ ...rows, [(toggled.current = item.id)]: count })}
              />
            ) : (
              <Card
                key={item.id}
                {...{ box, time, openSeq }}
                member={item.members[0]}
                isCentre={item.id === graph.centre}
              />
            ),
          )}
          <Links {...{ drawing, time }} />
        </div>
      </div>
      <div class="zoom">
        <IconButton icon="minus" label="Zoom out" onClick={() => camera.current?.zoomBy(0.8)} />
        <IconButton icon="fit" label="Show it all" onClick={() => camera.current?.fit(drawing)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => camera.current?.zoomBy(1.25)} />
      </div>
    </div>
  );
}
