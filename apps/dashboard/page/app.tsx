import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Overview } from '../src/index.js';
import { useApi, useTick, type Failure } from './api.js';
import { ConversationsView } from './conversations/view.js';
import { GraphView } from './graph/view.js';
import { Header } from './header.js';
import { chainState } from './health/state.js';
import { HealthView } from './health/view.js';
import { Inspector } from './inspector/inspector.js';
import { OverviewView } from './overview/view.js';
import { Notice } from './parts.js';
import { PlaygroundView } from './playground/view.js';
import { useRoute, type Route } from './route.js';
import { Shortcuts, VIEWS } from './shortcuts.js';
import { TimelineView } from './timeline/view.js';
import { Gate, Welcome } from './welcome.js';

const LOG_POLL_MS = 2000;
/** The embedded store admits one process at a time, so what needs it is asked for seldom. */
const STORE_POLL_MS = 15_000;

function Workspace(props: { overview: Overview; route: Route; lost: Failure | undefined }): VNode {
  const { overview, route, lost } = props;
  const { session } = overview;
  const view = VIEWS.find((name) => name === route.view) ?? 'overview';
  const isEmpty = session.event_count === 0;
  // What failed while the server was away is asked for again when it is back.
  const revision = `${session.latest_hash} ${!lost}`;
  const storeTick = useTick(STORE_POLL_MS);
  const storeRevision = useMemo(() => revision, [storeTick, isEmpty, !lost]);
  const [checks, setChecks] = useState(0);
  const [storeUses, setStoreUses] = useState(0);
  const rests = useRef(false);
  const pulse = rests.current && view !== 'health' ? 'resting' : `${storeTick} ${storeRevision}`;
  const backend = useApi('backend', { checks }, `${pulse} ${storeUses}`);
  const graph = backend.data;
  // Watching a healthy embedded store would only take it from the agent, again and again.
  rests.current = graph?.backend === 'embedded' && graph.lag === 0;
  const verified = useApi('verify', { checks }, `${isEmpty} ${session.integrity_ok} ${!lost}`);
  const chain = chainState(session, verified.pending ? undefined : verified.data);

  useEffect(() => {
    document.title = `${session.session_id} · Zaxy`;
  }, [session.session_id]);

  // A query brings the backend up to date, which the header should then say.
  const store = { revision: storeRevision, onAnswer: () => setStoreUses((count) => count + 1) };
  const views = {
    overview: <OverviewView revision={revision} />,
    conversations: <ConversationsView route={route} revision={revision} />,
    timeline: <TimelineView overview={overview} route={route} revision={revision} />,
    graph: <GraphView route={route} logRevision={revision} {...store} />,
    playground: <PlaygroundView route={route} {...store} />,
    health: (
      <HealthView
        {...{ chain, backend, verified }}
        revision={`${revision} ${storeTick} ${checks}`}
        onCheck={() => setChecks((count) => count + 1)}
      />
    ),
  };
  return (
    <>
      <Header {...{ overview, view, chain, graph }} live={!lost} />
      {lost && <Notice tone="bad" text={lost.advice} />}
      <div class="body">
        <main tabIndex={-1}>{isEmpty && view !== 'health' ? <Welcome /> : views[view]}</main>
        {route.event && <Inspector citation={route.event} revision={revision} />}
      </div>
      <Shortcuts />
    </>
  );
}

export function App(): VNode {
  const route = useRoute();
  const asked = useApi('overview', { session_id: route.session }, useTick(LOG_POLL_MS));
  const overview = asked.data;
  if (!overview) return <Gate error={asked.error} />;
  return (
    <Workspace key={overview.session.session_id} {...{ overview, route }} lost={asked.error} />
  );
}
