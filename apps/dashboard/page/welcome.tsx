import type { VNode } from 'preact';
import { keepToken, type Failure } from './api.js';
import { Blank, Notice } from './parts.js';

const STEPS = [
  ['Connect your agent', 'zaxy init'],
  ['Bring in what you already have', 'zaxy import README.md docs/'],
  [
    'Or record a first decision',
    `zaxy memory append decision.made '{"decision": "Use PostgreSQL"}'`,
  ],
];

export function Welcome(): VNode {
  return (
    <Blank title="Nothing remembered yet">
      <p>Run one of these in the workspace. Events appear here as they arrive.</p>
      <ol class="steps">
        {STEPS.map(([purpose, command]) => (
          <li>
            {purpose}
            <code>{command}</code>
          </li>
        ))}
      </ol>
    </Blank>
  );
}

/** Stands in for the whole page until the server has answered once. */
export function Gate({ error }: { error: Failure | undefined }): VNode {
  if (!error) return <Blank title="Reading the log…">A long one is indexed once.</Blank>;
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
