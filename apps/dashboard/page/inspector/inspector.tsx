import type { Shown } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useApi } from '../api.js';
import { moment, shortCitation, spaced, visible } from '../format.js';
import { Badge, Cite, IconButton, Kind, Problem, type Tone } from '../parts.js';
import { amend, currentRoute, linkTo } from '../route.js';
import { History } from './history.js';

const SEALS: Record<Shown['seal'], [Tone, string]> = {
  intact: ['good', 'Seal holds'],
  erased: ['plain', 'Erased'],
  broken: ['bad', 'Seal broken'],
};
/** The payload field that says the most, by preference. */
const HEADLINES = ['content', 'decision', 'issue', 'rule', 'title', 'summary', 'command', 'query'];

function Payload({ payload }: Shown['event']): VNode {
  const headline = HEADLINES.find((name) => typeof payload[name] === 'string');
  const asText = (value: unknown): string => {
    if (Array.isArray(value) && value.every((item) => typeof item === 'string'))
      return value.join('\n');
    return typeof value === 'string' ? value : visible(JSON.stringify(value, null, 2));
  };
  const text = headline && asText(payload[headline]);
  return (
    <>
      {text && <p class={`headline ${text.length > 160 ? 'long' : ''}`}>{text}</p>}
      <dl class="fields">
        {Object.entries(payload)
          .filter(([name]) => name !== headline)
          .map(([name, value]) => (
            <>
              <dt>{visible(spaced(name))}</dt>
              <dd>{asText(value)}</dd>
            </>
          ))}
      </dl>
    </>
  );
}

function Surroundings({ before, after, citation }: Shown): VNode | null {
  const turn = ({ role, text, citation: cited }: Shown['before'][number]): VNode => (
    <li>
      <span class="spread">
        <b>{role}</b>
        <Cite citation={cited} />
      </span>
      <p class="clamp">{text}</p>
    </li>
  );
  if (before.length + after.length === 0) return null;
  return (
    <section>
      <h3>Around it</h3>
      <ol class="turns">
        {before.map(turn)}
        <li class="here">This event, {shortCitation(citation)}</li>
        {after.map(turn)}
      </ol>
    </section>
  );
}

function Details({ shown, revision }: { shown: Shown; revision: string }): VNode {
  const { event, fact, closed, citation } = shown;
  const [tone, seal] = SEALS[shown.seal];
  const subject = fact ?? closed[0];
  return (
    <>
      <section>
        <div class="spread">
          <Kind type={event.type} />
          <Badge tone={tone}>{seal}</Badge>
        </div>
        <Payload {...event} />
        <p class="muted">
          Recorded by <b>{event.actor}</b>, {moment(event.timestamp)}
        </p>
        {shown.erased_by.map((erasure) => (
          <p class="muted">
            Erased by <Cite citation={erasure} />
          </p>
        ))}
        {subject && (
          <a class="button" href={linkTo({ view: 'graph', fact: subject.entity_id })}>
            {currentRoute().view === 'graph' ? 'Centre the graph here' : 'Show in the graph'}
          </a>
        )}
      </section>
      {subject && <History key={subject.entity_id} {...{ subject, revision }} />}
      <Surroundings {...shown} />
      <section>
        <h3>Seal</h3>
        <dl class="fields mono">
          <dt>citation</dt>
          <dd>{citation}</dd>
          <dt>hash</dt>
          <dd>{event.hash}</dd>
          <dt>follows</dt>
          <dd>{event.prev_hash ?? 'nothing: it is the first'}</dd>
        </dl>
      </section>
    </>
  );
}

/** The cited event: what it says, whether its seal holds, its fact's history and its context. */
export function Inspector({ citation, revision }: { citation: string; revision: string }): VNode {
  const { data, error } = useApi('show', { citation }, revision);
  const panel = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    // The timeline keeps the focus, so that its arrow keys lead from event to event.
    if (!opener?.matches('.events')) panel.current?.focus();
    return () => opener?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    panel.current?.scrollTo(0, 0);
    // The link that led here may be gone.
    if (document.activeElement === document.body) panel.current?.focus();
  }, [data?.citation]);
  return (
    <aside ref={panel} class="inspector" aria-label="Event" tabIndex={-1}>
      <div class="spread top">
        <h2>
          Event <span class="mono">{shortCitation(data?.citation ?? citation)}</span>
        </h2>
        <IconButton icon="close" label="Close" onClick={() => amend({ event: undefined })} />
      </div>
      <Problem error={error} />
      {data && <Details shown={data} revision={revision} />}
    </aside>
  );
}
