import type { VNode } from 'preact';
import type { Overview } from '../src/index.js';
import { keepToken, type Failure } from './api.js';
import { Blank, Notice } from './parts.js';
import { ZaxyCommand } from './reaching.js';
import { toQuery } from './route.js';
import type { View } from './shortcuts.js';

const STEPS = [
  [
    'Connect your agents, and import the transcripts of your past conversations here',
    'zaxy init --import',
  ],
  ['Bring in the documents, and any transcripts, in this folder', 'zaxy import .'],
  [
    'Or record a first decision',
    `zaxy memory append decision.made '{"decision": "Use PostgreSQL"}'`,
  ],
] as const;

/** Stands in for a view while the session has no events. */
export function Welcome({ overview, view }: { overview: Overview; view: View }): VNode {
  const id = overview.session.session_id;
  const linksTo = (ids: string[]): VNode => (
    <nav class="suggestions" aria-label="Other sessions">
      {ids.map((session) => (
        <a class="button" href={`#${toQuery({ view, session })}`}>
          {session}
        </a>
      ))}
    </nav>
  );
  const others = overview.session_ids.filter((each) => each !== id);
  if (id !== overview.default_session_id) {
    return (
      <Blank title={`There is no session “${id}”`}>
        <p>It appears here with its first event. Did you mean one of these?</p>
        {linksTo(others.length > 0 ? others : [overview.default_session_id])}
      </Blank>
    );
  }
  return (
    <Blank title={others.length > 0 ? `The session “${id}” is empty` : 'Nothing remembered yet'}>
      {others.length > 0 && (
        <>
          <p>This project’s memory is in other sessions:</p>
          {linksTo(others)}
        </>
      )}
      <p>Run one of these in the workspace. Events appear here as they arrive.</p>
      <ol class="steps">
        {STEPS.map(([purpose, command]) => (
          <li>
            {purpose}
            <ZaxyCommand text={command} />
          </li>
        ))}
      </ol>
    </Blank>
  );
}

export function Opening(): VNode {
  return <Blank title="Reading the log…">A long one is indexed once.</Blank>;
}

/** Stands in for the whole page until the server has answered once. */
export function Gate({ error }: { error: Failure | undefined }): VNode {
  if (!error) return <Opening />;
  if (error.code !== 'unauthorized') {
    return (
      <Blank title="This memory cannot be shown">
        <Notice tone="bad" text={error.advice} />
        <a href="#">Back to the start</a>
      </Blank>
    );
  }
  const unlock = (event: Event): void => {
    event.preventDefault();
    keepToken(new FormData(event.target as HTMLFormElement).get('token') as string);
    location.reload();
  };
  return (
    <Blank title="This dashboard needs its token">
      <p>
        {sessionStorage.getItem('token') && 'That was not it. '}
        Enter the value of <code>ZAXY_DASHBOARD_TOKEN</code>.
      </p>
      <form class="toolbar" onSubmit={unlock}>
        <input name="token" type="password" aria-label="Token" autofocus required />
        <button class="primary">Open</button>
      </form>
    </Blank>
  );
}
