import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useApi, type StoreViewProps } from '../api.js';
import { Blank, Icon, Problem } from '../parts.js';
import { go, linkTo } from '../route.js';
import { Result } from './result.js';

const DEFAULT_BUDGET = '2000';

/** The end of a day or a minute, in the viewer's time zone. The server reads any other text. */
function lastInstantOf(asOf: string): string {
  const [, day, minute = '23:59'] = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d))?$/.exec(asOf) ?? [];
  const end = new Date(`${day}T${minute}:59.999`);
  return day && !Number.isNaN(+end) ? end.toISOString() : asOf;
}

function Suggestions({ revision }: { revision: string }): VNode {
  const { data, error } = useApi('questions', {}, revision);
  return (
    <Blank title="See what your agent would get">
      <p>Ask as the agent would. Nothing that you try here is recorded.</p>
      <div class="suggestions">
        {data?.questions.map((question) => (
          <a class="button" href={linkTo({ ask: question })} title={question}>
            {question}
          </a>
        ))}
      </div>
      <Problem error={error} />
    </Blank>
  );
}

export function PlaygroundView({ route, revision, onAnswer }: StoreViewProps): VNode {
  const { ask, budget = DEFAULT_BUDGET, asOf } = route;
  const [runs, setRuns] = useState(0);
  const asked = ask ? { query: ask, max_tokens: budget, as_of: asOf && lastInstantOf(asOf) } : null;
  const { data, error, pending } = useApi('checkout', asked, `${revision} ${runs}`);
  useEffect(() => data && onAnswer(), [data]);

  // The fields are a draft until they are sent.
  const [day, time] = asOf?.split('T') ?? [];
  const [draft, setDraft] = useState({ ask, budget, day, time });
  useEffect(() => setDraft({ ask, budget, day, time }), [ask, budget, day, time]);
  const field = (name: keyof typeof draft): { value: string; onInput: (event: Event) => void } => ({
    value: draft[name] ?? '',
    onInput: ({ target }) => setDraft({ ...draft, [name]: (target as HTMLInputElement).value }),
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    const picked = draft.day && draft.time ? `${draft.day}T${draft.time}` : draft.day;
    const sent = { ask: draft.ask, budget: draft.budget, asOf: picked };
    if (linkTo(sent) === location.hash) setRuns(runs + 1);
    else go(sent);
  };

  return (
    <div class="sheet" aria-busy={pending}>
      <form class="toolbar" onSubmit={submit}>
        <label class="search">
          <Icon name="search" />
          <input aria-label="Question" placeholder="Ask a question" required {...field('ask')} />
          <kbd aria-hidden="true">/</kbd>
        </label>
        <label>
          Tokens
          <input type="number" min={1} required {...field('budget')} />
        </label>
        <div class="as-of" title="Without a time, the end of that day in your time zone">
          <label>
            As of
            <input type="date" {...field('day')} />
          </label>
          <input type="time" aria-label="Time of day" disabled={!draft.day} {...field('time')} />
        </div>
        <button class="primary">Check out</button>
      </form>
      <Problem error={error} />
      {data && <Result checkout={data} budget={Number(budget)} />}
      {!ask && <Suggestions revision={revision} />}
    </div>
  );
}
