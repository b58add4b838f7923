import type { ContextItem } from '@zaxy/memory';
import type { VNode } from 'preact';
import { spaced } from '../format.js';
import { Cite, Kind } from '../parts.js';

/** Each match in the prompt, best first, with what gave it its score. */
export function Ranking({
  items,
  factors,
}: {
  items: ContextItem[];
  factors: readonly string[];
}): VNode {
  const best = Math.max(...items.map(({ score }) => score));
  const signOf = (name: string, value: number): string =>
    factors.includes(name) ? '×' : value < 0 ? '−' : '+';
  if (items.length === 0) return <p class="tally">Nothing current matches the question.</p>;
  return (
    <ol class="ranking">
      {items.map(({ citation, content, score, entity_type, score_explanation: why }, index) => (
        <li key={citation}>
          <div class="rank">
            <b>{index + 1}</b>
            <Kind type={entity_type} />
            <Cite citation={citation} />
            <i class="gauge" style={{ '--share': `${(100 * score) / best}%` }} />
            <b>{score.toFixed(2)}</b>
          </div>
          <p class="clamp">{content}</p>
          <div class="signals">
            {Object.entries(why.signals).map(([name, value]) => (
              <span class="signal">
                {spaced(name)} <b>{`${signOf(name, value)}${Math.abs(value).toFixed(2)}`}</b>
              </span>
            ))}
          </div>
          <small>
            Found by {why.lanes.join(', ') || 'its context'} · covers{' '}
            {Math.round(why.support * 100)}% of the question
          </small>
        </li>
      ))}
    </ol>
  );
}
