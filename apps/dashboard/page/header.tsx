import type { GraphStatus } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Overview } from '../src/index.js';
import type { Failure } from './api.js';
import { backendState, type State } from './health/state.js';
import { Badge, Icon, IconButton } from './parts.js';
import { linkTo, toQuery } from './route.js';
import { showHelp, toggleTheme, VIEWS, type View } from './shortcuts.js';

interface HeaderProps {
  overview: Overview;
  sessionId: string;
  view: View;
  chain: State;
  graph: GraphStatus | undefined;
  lost: Failure | undefined;
}

const withTilde = (path: string, home: string): string =>
  /^[\\/]/.test(path.slice(home.length)) && path.startsWith(home)
    ? `~${path.slice(home.length)}`
    : path;

function Place(props: { name: string; value: string; isMinor?: boolean }): VNode {
  const { name, value, isMinor } = props;
  return (
    <div class={isMinor ? 'minor' : ''}>
      <dt>{name}</dt>
      <dd title={value}>{value}</dd>
    </div>
  );
}

/** A closed menu changes at every arrow or letter, so keys only choose, and Enter opens. */
function SessionMenu({
  ids,
  current,
  view,
}: {
  ids: string[];
  current: string;
  view: View;
}): VNode {
  const [chosen, setChosen] = useState(current);
  useEffect(() => setChosen(current), [current]);
  const isStepping = useRef(false);
  const open = (session: string): void => {
    location.hash = toQuery({ view, session });
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && chosen !== current) {
      event.preventDefault();
      open(chosen);
    }
    // The change that a key makes comes before any timer. One from the open list comes later.
    isStepping.current = true;
    setTimeout(() => (isStepping.current = false));
  };
  return (
    <>
      <select
        aria-label="Session"
        value={chosen}
        onKeyDown={onKey}
        onKeyPress={onKey}
        onBlur={() => setChosen(current)}
        onChange={({ currentTarget: { value } }) => {
          setChosen(value);
          if (!isStepping.current) open(value);
        }}
      >
        {[...new Set([...ids, current])].map((id) => (
          <option value={id}>{id}</option>
        ))}
      </select>
      <small role="status">{chosen !== current && 'Enter opens it'}</small>
    </>
  );
}

export function Header({ overview, sessionId, view, chain, graph, lost }: HeaderProps): VNode {
  const { workspace, home, domain, session } = overview;
  const backend = graph && backendState(graph);
  const health = linkTo({ view: 'health', event: undefined });
  const outage = lost?.code === 'unreachable' ? 'Disconnected' : 'Log unreachable';
  return (
    <header>
      <div class="bar">
        <h1>
          <img src="icon.svg" alt="" width="26" height="26" />
          Zaxy
        </h1>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a
              href={linkTo({ view: name, event: undefined })}
              aria-current={name === view ? 'page' : undefined}
            >
              <Icon name={name} />
              {name}
            </a>
          ))}
        </nav>
        <div class="tools">
          <IconButton icon="keys" label="Keyboard shortcuts" onClick={showHelp} />
          <IconButton icon="theme" label="Light or dark" onClick={toggleTheme} />
        </div>
      </div>
      <div class="subbar">
        <dl class="places">
          <Place name="Workspace" value={withTilde(workspace, home)} />
          <Place name="Domain" value={domain} isMinor />
          <div class="session">
            <dt>Session</dt>
            <dd>
              <SessionMenu ids={overview.session_ids} current={sessionId} view={view} />
            </dd>
          </div>
          {session.session_id === sessionId && (
            <Place name="Log" value={withTilde(session.path, home)} isMinor />
          )}
        </dl>
        <div class="states">
          <a href={health}>
            <Badge tone={chain.tone}>{chain.text}</Badge>
          </a>
          {backend && (
            <a href={health}>
              <Badge tone={backend.tone}>{`${graph.backend} · ${backend.text}`}</Badge>
            </a>
          )}
          <Badge tone={lost ? 'bad' : 'plain'}>{lost ? outage : 'Read-only'}</Badge>
        </div>
      </div>
    </header>
  );
}
