import type { GraphNode, Neighbourhood } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { day, hueOf, shortCitation, spaced } from '../format.js';
import { IconButton } from '../parts.js';
import { go, linkTo } from '../route.js';
import { Camera } from './camera.js';
import { draw, type Box, type Drawing } from './layout.js';
import { labelOf, nodePhase, phaseOf, versionAt, type Phase } from './time.js';

interface CardProps {
  node: GraphNode;
  box: Box;
  phase: Phase;
  time: number;
  isCentre: boolean;
  openSeq: number;
  onReach: () => void;
}

function Card({ node, box, phase, time, isCentre, openSeq, onReach }: CardProps): VNode {
  const { versions, entity_id: id, entity_type: type } = node;
  const version = versionAt(node, time);
  const cited = version && shortCitation(version.citation);
  const state = phase === 'ended' ? version?.end_reason : `since ${day(version?.valid_from ?? 0)}`;
  return (
    <a
      class={`card ${hueOf(type)} ${phase} ${version ? '' : 'mention'} ${isCentre ? 'centre' : ''}`}
      href={linkTo(cited ? { event: cited } : { fact: id, event: undefined })}
      title={version?.summary ?? node.entity_name}
      aria-current={versions.some(({ seq }) => seq === openSeq)}
      inert={phase === 'future'}
      draggable={false}
      style={{
        left: `${box.x - box.width / 2}px`,
        top: `${box.y - box.height / 2}px`,
        width: `${box.width}px`,
        height: `${box.height}px`,
      }}
      onFocus={({ currentTarget }) => currentTarget.matches(':focus-visible') && onReach()}
      onDblClick={() => go({ fact: id })}
    >
      <span class="spread">
        <span class="type">{spaced(type)}</span>
        {version && versions.length > 1 && (
          <small>{`${versions.indexOf(version) + 1} of ${versions.length}`}</small>
        )}
      </span>
      <span class="label">{labelOf(node, version?.summary)}</span>
      {version && <small>{state}</small>}
    </a>
  );
}

function Links(props: { drawing: Drawing; phases: Map<string, Phase>; time: number }): VNode {
  const { drawing, phases, time } = props;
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

export function Canvas(props: { graph: Neighbourhood; time: number; openSeq: number }): VNode {
  const { graph, time, openSeq } = props;
  const frame = useRef<HTMLDivElement>(null);
  const scene = useRef<HTMLDivElement>(null);
  const camera = useRef<Camera | undefined>(undefined);
  const drawing = useMemo(() => {
    // Whichever way up fills the frame better.
    const room = document.querySelector('.stage')?.getBoundingClientRect() ?? screen;
    const cramped = ({ width, height }: Drawing): number =>
      Math.max(width / room.width, height / room.height);
    const [down, across] = [draw(graph, 'TB'), draw(graph, 'LR')];
    return cramped(down) < cramped(across) ? down : across;
  }, [graph]);
  const phases = new Map(
    graph.nodes.map((node) => [node.entity_id, nodePhase(node, graph.edges, time)]),
  );

  useLayoutEffect(() => {
    if (!frame.current || !scene.current) return undefined;
    camera.current ??= new Camera(frame.current, scene.current);
    const centre = drawing.cards.find(({ node }) => node.entity_id === graph.centre);
    const observer = new ResizeObserver(() => camera.current?.fit(drawing, centre?.box));
    observer.observe(frame.current);
    return () => observer.disconnect();
  }, [drawing.width, drawing.height]);

  return (
    <div class="canvas">
      <div ref={frame} class="frame">
        <div ref={scene} class="scene" role="group" aria-label="Facts and their relations">
          {drawing.cards.map(({ node, box }) => (
            <Card
              key={node.entity_id}
              {...{ node, box, time, openSeq }}
              phase={phases.get(node.entity_id) ?? 'future'}
              isCentre={node.entity_id === graph.centre}
              onReach={() => camera.current?.reveal(box)}
            />
          ))}
          <Links {...{ drawing, phases, time }} />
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
