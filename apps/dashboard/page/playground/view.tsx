import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useApi, type StoreViewProps } from '../api.js';
import { Blank, Icon, Problem } from '../parts.js';
import { go, linkTo } from '../route.js';
import { Result } from './result.js';

const DEFAULT_BUDGET = '2000';

function Suggestions(): VNode {
  const facts = useApi('facts', { limit: 20 }).data?.facts ?? [];
  const worded = facts.filter(({ current, entity_name: name }) => current && name.includes(' '));
  return (
    <Blank title="See what your agent would get">
      <p>Ask as the agent would. Nothing that you try here is recorded.</p>
      <div class="suggestions">
        {worded.slice(0, 4).map(({ entity_name: name }) => (
          <a class="button" href={linkTo({ ask: name })}>
            {name}
          </a>
        ))}
      </div>
    </Blank>
  );
}

export function PlaygroundView({ route, revision, onAnswer }: StoreViewProps): VNode {
  const { ask, budget = DEFAULT_BUDGET, asOf } = route;
  const [runs, setRuns] = useState(0);
  const asked = ask ? { query: ask, max_tokens: budget, as_of: asOf } : null;
  const { data, error, pending } = useApi('checkout', asked, `${revision} ${runs}`);
  useEffect(() => data && onAnswer(), [data]);

  // The fields are a draft until they are sent.
  const [draft, setDraft] = useState({ ask, budget, asOf });
  useEffect(() => setDraft({ ask, budget, asOf }), [ask, budget, asOf]);
  const field = (name: keyof typeof draft): { value: string; onInput: (event: Event) => void } => ({
    value: draft[name] ?? '',
    onInput: ({ target }) => setDraft({ ...draft, [name]: (target as HTMLInputElement).value }),
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    if (linkTo(draft) === location.hash) setRuns(runs + 1);
    else go(draft);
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
        <label>
          As of
          <input type="date" {...field('asOf')} />
        </label>
        <button class="primary">Check out</button>
      </form>
      <Problem error={error} />
      {data && <Result checkout={data} budget={Number(budget)} />}
      {!ask && <Suggestions />}
    </div>
  );
}
