import type { GraphStatus } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answers } from '../../src/index.js';
import { get, toFailure, useApi, type Failure } from '../api.js';
import { counted, moment } from '../format.js';
import { Cite, Problem } from '../parts.js';
import { Activity } from './activity.js';
import { Findings } from './findings.js';
import { backendState, type State } from './state.js';

interface HealthProps {
  state: State;
  chain: Answers['chain'] | undefined;
  graph: GraphStatus | undefined;
  revision: string;
  /** For doctor's checks, which open the backend and so do not follow each append. */
  slowRevision: string;
  onChecked: () => void;
}

function Chain({ state, chain }: Pick<HealthProps, 'state' | 'chain'>): VNode {
  return (
    <div class="tile">
      <h3>Log</h3>
      <p class={`figure ${state.tone}`}>{state.text}</p>
      {chain && (
        <small>
          {chain.broken_at_seq ? (
            <>
              <Cite citation={`e${chain.broken_at_seq}`} />: {chain.broken_reason}.
            </>
          ) : (
            [
              `${counted(chain.total_events, 'seal')} checked`,
              counted(chain.erasures.length, 'erasure'),
              moment(chain.checked_at),
            ].join(' · ')
          )}
        </small>
      )}
    </div>
  );
}

function Backend({ graph }: { graph: GraphStatus }): VNode {
  const { backend, error, facts = 0, relations = 0, lag } = graph;
  const { tone, text } = backendState(graph);
  const counts = `${counted(facts, 'fact')} · ${counted(relations, 'relation')}`;
  return (
    <div class="tile">
      <h3>Graph store</h3>
      <p class={`figure ${tone}`}>{text.replace(/^./, (first) => first.toUpperCase())}</p>
      <small>
        {`${backend} · `}
        {error ? 'Meanwhile, the graph and all answers come from the log.' : counts}
        {lag ? ' · It catches up at the next question' : ''}
      </small>
    </div>
  );
}

export function HealthView(props: HealthProps): VNode {
  const { state, chain, graph, revision, slowRevision, onChecked } = props;
  const { data, error } = useApi('health', {}, slowRevision);
  // What was found before an outage may no longer hold.
  const report = error ? undefined : data;
  const [recheck, setRecheck] = useState<{ isBusy?: true; error?: Failure }>({});
  const checkAgain = (): void => {
    setRecheck({ isBusy: true });
    void get('verify', {})
      .then(
        () => setRecheck({}),
        (thrown: unknown) => setRecheck({ error: toFailure(thrown) }),
      )
      .then(onChecked);
  };
  const problem = error ?? recheck.error;
  return (
    <div class="sheet narrow" aria-busy={recheck.isBusy}>
      <div class="spread">
        <h2>Storage</h2>
        <button class="button" onClick={checkAgain}>
          Check again
        </button>
      </div>
      <Problem error={problem?.isOutage ? undefined : problem} />
      <div class="tiles">
        <Chain {...{ state, chain }} />
        {graph && <Backend graph={graph} />}
      </div>
      {report && <Findings {...{ report, revision }} />}
      <Activity agents={report?.agents} revision={revision} />
    </div>
  );
}
