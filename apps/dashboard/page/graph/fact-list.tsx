import type { RecentFact } from '@zaxy/memory';
import type { VNode } from 'preact';
import { hueOf, spaced } from '../format.js';
import { linkTo } from '../route.js';
import { labelOf } from './time.js';

function moveFocus(event: KeyboardEvent): void {
  const { nextElementSibling: next, previousElementSibling: previous } = event.target as Element;
  const to = { ArrowDown: next, j: next, ArrowUp: previous, k: previous }[event.key];
  if (to === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  (to as HTMLElement | null)?.focus();
}

/** One stop for the Tab key, which would otherwise pass every fact on its way to the graph. */
export function FactList(props: { facts: RecentFact[]; chosen: string | undefined }): VNode {
  const { facts, chosen } = props;
  const stop = facts.find(({ entity_id: id }) => id === chosen) ?? facts[0];
  return (
    <nav aria-label="Facts" class="choices" onKeyDown={moveFocus}>
      {facts.map((fact) => (
        <a
          key={fact.entity_id}
          class={`item ${fact.current ? '' : 'ended'}`}
          href={linkTo({ fact: fact.entity_id, event: undefined })}
          aria-current={fact.entity_id === chosen}
          tabIndex={fact === stop ? 0 : -1}
        >
          <i class={`dot ${hueOf(fact.entity_type)}`} />
          <span class="name">
            <span class="clamp">{labelOf(fact, fact.summary)}</span>
            <small>
              {spaced(fact.entity_type)}
              {!fact.current && ` · ${fact.end_reason ?? 'scheduled'}`}
            </small>
          </span>
        </a>
      ))}
    </nav>
  );
}
