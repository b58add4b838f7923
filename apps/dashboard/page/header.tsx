import type { GraphStatus } from '@zaxy/memory';
import type { VNode } from 'preact';
import type { Overview } from '../src/index.js';
import { backendState, type State } from './health/state.js';
import { Badge, Icon, IconButton } from './parts.js';
import { linkTo, toQuery } from './route.js';
import { showHelp, toggleTheme, VIEWS, type View } from './shortcuts.js';

interface HeaderProps {
  overview: Overview;
  view: View;
  chain: State;
  graph: GraphStatus | undefined;
  live: boolean;
}

function Place({ name, value }: { name: string; value: string }): VNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd title={value}>{value}</dd>
    </div>
  );
}

export function Header({ overview, view, chain, graph, live }: HeaderProps): VNode {
  const { workspace, home, domain, session } = overview;
  const backend = graph && backendState(graph);
  const health = linkTo({ view: 'health', event: undefined });
  const place = (path: string): string =>
    /^[\\/]/.test(path.slice(home.length)) && path.startsWith(home)
      ? `~${path.slice(home.length)}`
      : path;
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
        <div class="states">
          <a href={health}>
            <Badge tone={chain.tone}>{chain.text}</Badge>
          </a>
          {backend && (
            <a href={health}>
              <Badge tone={backend.tone}>{`${graph.backend} · ${backend.text}`}</Badge>
            </a>
          )}
          <Badge tone={live ? 'plain' : 'bad'}>{live ? 'Read-only' : 'Disconnected'}</Badge>
        </div>
        <div class="tools">
          <IconButton icon="keys" label="Keyboard shortcuts" onClick={showHelp} />
          <IconButton icon="theme" label="Light or dark" onClick={toggleTheme} />
        </div>
      </div>
      <dl class="places">
        <Place name="Workspace" value={place(workspace)} />
        <Place name="Domain" value={domain} />
        <div>
          <dt>Session</dt>
          <dd>
            <select
              aria-label="Session"
              value={session.session_id}
              onChange={({ currentTarget }) => {
                location.hash = toQuery({ view, session: currentTarget.value });
              }}
            >
              {overview.session_ids.map((id) => (
                <option value={id}>{id}</option>
              ))}
            </select>
          </dd>
        </div>
        <Place name="Log" value={place(session.path)} />
      </dl>
    </header>
  );
}
