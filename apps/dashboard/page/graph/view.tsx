import type { Neighbourhood } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { useApi, type Loaded, type StoreViewProps } from '../api.js';
import { counted, seqOf } from '../format.js';
import { Blank, Notice, Problem } from '../parts.js';
import { amend, linkTo, type Route } from '../route.js';
import { Canvas } from './canvas.js';
import { withoutAuthors } from './links.js';
import { centreOn, wayOut } from './places.js';
import { TimeSlider } from './slider.js';
import { openingOf, StartRail, useStarts } from './starts.js';
import { momentsOf, stepAt } from './time.js';

const FIRST_LIMIT = 60;

interface GraphViewProps extends StoreViewProps {
  /** Changes soon after any write, whereas `revision` waits until the backend may be asked again. */
  logRevision: string;
}

function Caption({ graph, onMore }: { graph: Neighbourhood; onMore: () => void }): VNode {
  const { backend, backend_error: failure, left_out: leftOut } = graph;
  const centre = graph.nodes.find((node) => node.entity_id === graph.centre);
  const out = centre && wayOut(centre);
  return (
    <>
      {failure && <Notice text={`Drawn from the log, not from ${backend}. ${failure.message}`} />}
      <p class="tally caption">
        {out && <a href={out.href}>{out.text}</a>}
        <span>Drawn from {graph.drawn_from === 'log' ? 'the log' : `the ${backend} backend`}.</span>
        {leftOut > 0 && (
          <span>
            {counted(leftOut, 'older relation')} left out.{' '}
            <button type="button" onClick={onMore}>
              Draw more
            </button>
          </span>
        )}
        {leftOut === 0 && graph.truncated && (
          <span>Early versions are left out: open a fact to see its history.</span>
        )}
      </p>
    </>
  );
}

function Stage({ found, route }: { found: Neighbourhood; route: Route }): VNode {
  const graph = useMemo(() => withoutAuthors(found), [found]);
  const moments = useMemo(() => momentsOf(graph), [graph]);
  // Browsers limit how often the address may change, so a drag reaches it only at its end.
  const [dragged, setDragged] = useState<number | undefined>(undefined);
  const step = dragged ?? stepAt(moments, route.time);
  const settle = (next: number): void => {
    const { time = 0, isPresent } = moments[next] ?? {};
    amend({ time: isPresent ? undefined : new Date(time).toISOString() });
    setDragged(undefined);
  };
  return (
    <>
      <Canvas graph={graph} time={moments[step]?.time ?? 0} openSeq={seqOf(route.event)} />
      <TimeSlider {...{ moments, step }} onDrag={setDragged} onStep={settle} />
    </>
  );
}

function targetOf({ fact, conversation, file }: Route): Record<string, string> | undefined {
  if (fact) return { entity_id: fact };
  if (conversation) return { conversation };
  return file ? { file } : undefined;
}

function useGraph(props: GraphViewProps): Loaded<Neighbourhood> & { onMore: () => void } {
  const { route, revision, logRevision, onAnswer } = props;
  const target = targetOf(route);
  const place = JSON.stringify([route.session, target]);
  const [raised, setRaised] = useState({ place, limit: FIRST_LIMIT });
  const limit = raised.place === place ? raised.limit : FIRST_LIMIT;
  // Between the backend's turns, what is new is drawn from the log.
  const isBetweenTurns = useMemo(() => logRevision, [revision]) !== logRevision;
  const graph = useApi(
    'neighbourhood',
    target ? { ...target, limit, fold_work: 1, from_log: Number(isBetweenTurns) } : null,
    `${revision} ${logRevision}`,
    `${place} ${limit}`,
  );
  // `onAnswer` asks the backend for its state, so only an answer that went there may call it.
  const usedBackend = graph.data?.drawn_from === 'backend' || graph.data?.backend_error;
  useEffect(() => {
    if (usedBackend) onAnswer();
  }, [graph.data]);
  return { ...graph, onMore: () => setRaised({ place, limit: 2 * limit }) };
}

function Missing(): VNode {
  return (
    <Blank title="Not in this session">
      <p>It may have been erased, or it may belong to another session.</p>
      <p>
        <a href={linkTo(centreOn(undefined))}>Start from the latest</a>
      </p>
    </Blank>
  );
}

function Empty(): VNode {
  return (
    <Blank title="Nothing to draw yet">
      <p>
        The graph shows conversations, files, commands and facts. Ask your agent to remember
        something, or give your transcripts to <code>zaxy import</code>.
      </p>
    </Blank>
  );
}

export function GraphView(props: GraphViewProps): VNode {
  const { route, logRevision } = props;
  const starts = useStarts(route.session, logRevision);
  const { data, error, pending, onMore } = useGraph(props);
  const opening = targetOf(route) ? undefined : openingOf(starts);
  useEffect(() => {
    if (opening) amend({ fact: opening.entity_id });
  }, [opening]);

  if (opening === null && !starts.text) return <Empty />;
  const centre = data?.nodes.find((node) => node.entity_id === data.centre);
  return (
    <div class="split">
      <StartRail {...starts} chosen={centre?.entity_id} chosenType={centre?.entity_type} />
      <section class="stage" aria-label="Graph" aria-busy={pending}>
        {!pending && (error?.code === 'not_found' ? <Missing /> : <Problem error={error} />)}
        {pending && !data && <p class="tally">Drawing…</p>}
        {data && <Caption graph={data} onMore={onMore} />}
        {data && <Stage key={data.centre} found={data} route={route} />}
      </section>
    </div>
  );
}
