import type { Checkout } from '@zaxy/memory';
import type { VNode } from 'preact';
import type { Answers } from '../../src/index.js';
import { counted, figure, hueOf } from '../format.js';
import { Cite, Notice, type Tone } from '../parts.js';
import { Ranking } from './ranking.js';
import { LANES, type Lane } from './words.js';

const VERDICTS: Record<Checkout['quality']['answerability'], [Tone, string]> = {
  answer_from_memory: ['good', 'Answer from memory'],
  refresh_recommended: ['warn', 'Partial match'],
  ask_user: ['bad', 'Ask the user'],
};

function PromptLine({ line }: { line: string }): VNode {
  // A line's own citation is its last.
  const [, start, citation, rest] = /^(.*\[)(e\d+#[0-9a-f]+)(.*)$/s.exec(line) ?? [];
  return (
    <span class={line.startsWith('#') ? 'line heading' : 'line'}>
      {citation ? [start, <Cite citation={citation} />, rest] : line}
    </span>
  );
}

function Lanes({ source_lanes: lanes, degraded_lanes: down }: Checkout['diagnostics']): VNode {
  const counts = Object.entries(lanes);
  return (
    <div class="tile">
      <h3>How the matches were found</h3>
      <div class="mix">
        {counts.map(
          ([lane, count]) => count > 0 && <i class={hueOf(lane)} style={{ flexGrow: count }} />,
        )}
      </div>
      <ul class="legend">
        {counts.map(([lane, count]) => (
          <li class={count === 0 ? 'muted' : ''}>
            <i class={`dot ${hueOf(lane)}`} />
            {LANES[lane as Lane]} <b>{count}</b>
            {down.some((name) => name === lane) && <small> (impaired)</small>}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Result({
  checkout,
  budget,
}: {
  checkout: Answers['checkout'];
  budget: number;
}): VNode {
  const { quality, diagnostics, prompt, warnings, evidence = [] } = checkout;
  const [tone, verdict] = VERDICTS[quality.answerability];
  return (
    <>
      {warnings.map((text) => (
        <Notice text={text} />
      ))}
      <div class="tiles">
        <div class="tile">
          <h3>Verdict</h3>
          <p class={`figure ${tone}`} role="status">
            {verdict}
          </p>
          <small>{[...quality.reasons, quality.required_action?.reason].join(' ')}</small>
        </div>
        <div class="tile">
          <h3>Tokens</h3>
          <p class="figure">
            {figure(diagnostics.prompt_tokens)} <small>of {figure(budget)}</small>
          </p>
          <small>
            {counted(diagnostics.citation_count, 'cited line')} ·{' '}
            {figure(diagnostics.superseded_contexts_excluded)} outdated left out
          </small>
        </div>
        <Lanes {...diagnostics} />
      </div>
      <div class="panes">
        <section class="pane">
          <h2>The prompt, as the agent gets it</h2>
          <pre class="prompt">
            {prompt.split(/(?<=\n)/).map((line) => (
              <PromptLine line={line} />
            ))}
          </pre>
        </section>
        <section class="pane">
          <h2>Why each item ranked where it did</h2>
          <Ranking items={evidence} factors={checkout.factor_signals} />
        </section>
      </div>
    </>
  );
}
