import type { Neighbourhood } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { useApi, type StoreViewProps } from '../api.js';
import { counted, seqOf } from '../format.js';
import { Blank, Notice, Problem, SearchBox } from '../parts.js';
import { amend } from '../route.js';
import { Canvas } from './canvas.js';
import { FactList } from './fact-list.js';
import { withoutAuthors } from './links.js';
import { TimeSlider } from './slider.js';
import { momentsOf } from './time.js';

const LISTED_FACTS = 60;

function Stage({ found, openSeq }: { found: Neighbourhood; openSeq: number }): VNode {
  const graph = useMemo(() => withoutAuthors(found), [found]);
  const moments = useMemo(() => momentsOf(graph), [graph]);
  const [chosen, setChosen] = useState<number | undefined>(undefined);
  const stepAt = (time: number): number =>
    Math.max(
      0,
      moments.findLastIndex((moment) => moment.time <= time),
    );
  const step = stepAt(chosen ?? Date.now());
  const { backend, backend_error: failure } = graph;
  const source = graph.drawn_from === 'log' ? 'the log' : backend;
  return (
    <>
      {failure && <Notice text={`Drawn from the log, not from ${backend}. ${failure.message}`} />}
      <p class="tally">
        {counted(graph.nodes.length, 'node')} and {counted(graph.edges.length, 'relation')} from{' '}
        {source}
        {graph.truncated && '. Older ones are left out.'}
      </p>
      <Canvas graph={graph} time={moments[step]?.time ?? 0} openSeq={openSeq} />
      <TimeSlider {...{ moments, step }} onStep={(next) => setChosen(moments[next]?.time)} />
    </>
  );
}

export function GraphView({ route, revision, onAnswer }: StoreViewProps): VNode {
  const [text, setText] = useState('');
  const listed = useApi('facts', { text, limit: LISTED_FACTS }, revision);
  const facts = listed.data?.facts;
  const graph = useApi('neighbourhood', route.fact ? { entity_id: route.fact } : null, revision);
  useEffect(() => graph.data && onAnswer(), [graph.data]);
  useEffect(() => {
    const opening = facts?.find((fact) => fact.entity_type === 'decision') ?? facts?.[0];
    if (!route.fact && opening) amend({ fact: opening.entity_id });
  }, [route.fact, facts]);

  if (facts?.length === 0 && !text && !listed.pending && !route.fact) {
    return (
      <Blank title="No facts yet">
        <p>
          The graph shows decisions, tasks, rules and notes. Ask your agent to remember one, or
          record it with <code>zaxy memory append</code>.
        </p>
      </Blank>
    );
  }
  return (
    <div class="split">
      <div class="rail facts">
        <SearchBox label="Find a fact" value={text} onSearch={setText} />
        <Problem error={listed.error} />
        {facts?.length === 0 && <p class="tally">No fact matches.</p>}
        {facts && <FactList facts={facts} chosen={route.fact} />}
      </div>
      <section class="stage" aria-label="Graph" aria-busy={graph.pending}>
        <Problem error={graph.error} />
        {graph.pending && !graph.data && <p class="tally">Drawing…</p>}
        {graph.data && (
          <Stage key={graph.data.centre} found={graph.data} openSeq={seqOf(route.event)} />
        )}
      </section>
    </div>
  );
}
