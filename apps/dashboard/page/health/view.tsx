import type { GraphStatus, SessionVerification } from '@zaxy/memory';
import type { VNode } from 'preact';
import type { Loaded } from '../api.js';
import { counted, figure } from '../format.js';
import { Cite, Message, Problem } from '../parts.js';
import { Activity } from './activity.js';
import { backendState, type State } from './state.js';

interface HealthProps {
  revision: string;
  chain: State;
  backend: Loaded<GraphStatus>;
  verified: Loaded<SessionVerification>;
  onCheck: () => void;
}

function Chain({ state, verified }: { state: State; verified?: SessionVerification }): VNode {
  const { broken_at_seq: broken, erasures = [], total_events: total = 0 } = verified ?? {};
  return (
    <div class="tile">
      <h3>Log</h3>
      <p class={`figure ${state.tone}`}>{state.text}</p>
      <small>
        {broken ? (
          <>
            <Cite citation={`e${broken}`} />: {verified?.broken_reason}.
          </>
        ) : (
          `${counted(total, 'seal')} checked · ${counted(erasures.length, 'erasure')}`
        )}
        {verified?.torn_tail && ' An interrupted write ends the file; the next one sets it aside.'}
      </small>
    </div>
  );
}

function Backend({ graph }: { graph: GraphStatus }): VNode {
  const { backend, error, facts = 0, relations = 0, cursor = 0 } = graph;
  const { tone, text } = backendState(graph);
  return (
    <>
      <div class="tile">
        <h3>Backend</h3>
        <p class={`figure ${error ? tone : ''}`}>{error ? `${backend} is ${text}` : backend}</p>
        <small>
          {error ? (
            <Message text={`${error.message} ${error.remediation}`} />
          ) : (
            `${counted(facts, 'fact')} · ${counted(relations, 'relation')}`
          )}
        </small>
      </div>
      <div class="tile">
        <h3>Projection lag</h3>
        <p class="figure">{error ? 'Unknown' : counted(graph.lag ?? 0, 'event')}</p>
        <small>
          {error
            ? 'Meanwhile, the graph and checkouts come from the log.'
            : `The graph has reached event ${figure(cursor)}. It catches up at each query.`}
        </small>
      </div>
    </>
  );
}

export function HealthView({ chain, backend, verified, revision, onCheck }: HealthProps): VNode {
  return (
    <div class="sheet narrow" aria-busy={backend.pending || verified.pending}>
      <div class="spread">
        <h2>Storage</h2>
        <button class="button" onClick={onCheck}>
          Check again
        </button>
      </div>
      <Problem error={backend.error ?? verified.error} />
      <div class="tiles">
        <Chain state={chain} verified={verified.data} />
        {backend.data && <Backend graph={backend.data} />}
      </div>
      <Activity revision={revision} />
    </div>
  );
}
