import type { VNode } from 'preact';
import { useApi } from '../api.js';
import { counted } from '../format.js';
import { Cite, Problem } from '../parts.js';

const CITATION = /((?:\bpersonal:)?\be\d+#[\da-f]{4}\b)/;

export function Briefing({ revision }: { revision: string }): VNode {
  const { data, error } = useApi('briefing', {}, revision);
  return (
    <section class="pane briefing" aria-label="Briefing">
      <h2>
        What the next conversation is told
        {data?.text && <span class="count">{counted(data.tokens, 'token')}</span>}
      </h2>
      <Problem error={error} />
      {data?.text === '' && <p class="empty muted">Nothing yet.</p>}
      {data?.text && (
        <pre class="prompt" tabIndex={0}>
          {data.text.split(/^/m).map((line) => (
            <span class={line.startsWith('#') ? 'line heading' : 'line'}>
              {line.split(CITATION).map((part, at) => (at % 2 ? <Cite citation={part} /> : part))}
            </span>
          ))}
        </pre>
      )}
    </section>
  );
}
