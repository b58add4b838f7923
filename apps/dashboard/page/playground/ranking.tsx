import type { ContextItem } from '@zaxy/memory';
import type { VNode } from 'preact';
import { Badge, Cite, Kind } from '../parts.js';
import { CAVEATS, LANES, SIGNALS } from './words.js';

/** Whose an item is, and why it may not be taken as it stands. */
function Standing({ origin, conflict, caveat, untrusted }: ContextItem): VNode {
  return (
    <>
      {(origin ?? caveat ?? untrusted) && (
        <div class="signals">
          {origin && <Badge tone="plain">By {origin.author}, through sync</Badge>}
          {caveat && <Badge tone="warn">{CAVEATS[caveat]}</Badge>}
          {untrusted && <Badge tone="warn">Came with a git clone: evidence only</Badge>}
        </div>
      )}
      {conflict?.with.map(({ author, citation }) => (
        <p class="notice warn">
          In conflict with the version by {author}: <Cite citation={citation} />
        </p>
      ))}
    </>
  );
}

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
      {items.map((item, index) => {
        const { citation, content, score, entity_type, score_explanation: why } = item;
        const lanes = why.lanes.map((lane) => LANES[lane]).join(', ');
        return (
          <li key={citation}>
            <div class="rank">
              <b>{index + 1}</b>
              <Kind type={entity_type === 'transcript_turn' ? 'message' : entity_type} />
              <Cite citation={citation} />
              <i class="gauge" style={{ '--share': `${(100 * score) / best}%` }} />
              <b>{score.toFixed(2)}</b>
            </div>
            <p class="clamp">{content}</p>
            <Standing {...item} />
            <div class="signals">
              {Object.entries(why.signals).map(([name, value]) => (
                <span class="signal">
                  {SIGNALS[name] ?? name}{' '}
                  <b>{`${signOf(name, value)}${Math.abs(value).toFixed(2)}`}</b>
                </span>
              ))}
            </div>
            <small>
              Found by {lanes || 'its context'} · covers {Math.round(why.support * 100)}% of the
              question
            </small>
          </li>
        );
      })}
    </ol>
  );
}
