import type { Lesson } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../format.js';
import { More } from '../more.js';
import { Cite, Message } from '../parts.js';
import { Actions, Group } from './beliefs.js';

const KINDS: Record<Lesson['kind'], [label: string, hue: string]> = {
  instruction: ['you keep asking', 'hue-amber'],
  trap: ['known error', 'hue-rose'],
  command: ['works here', 'hue-teal'],
};
const FIRST_SHOWN = 6;
const CITED = 2;

function Item({ id, kind, text, conversations, citations }: Lesson): VNode {
  const [label, hue] = KINDS[kind];
  return (
    <li>
      <p class="clamp">
        <span class={`kind ${hue}`}>{label}</span> <Message text={text} />
      </p>
      <div class="meta">
        <span>learned from {counted(conversations, 'conversation')}</span>
        {citations.slice(0, CITED).map((citation) => (
          <Cite citation={citation} />
        ))}
        <Actions
          commands={[
            ['Make it a rule', `memory lessons accept ${id}`],
            ['Hide it for good', `memory lessons dismiss ${id}`],
          ]}
        />
      </div>
    </li>
  );
}

export function Lessons({ lessons }: { lessons: readonly Lesson[] }): VNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const shown = lessons.slice(0, limit);
  return (
    <Group
      title="Lessons"
      total={lessons.length}
      empty="None yet. Zaxy draws them from commands, errors and requests that recur."
    >
      <ul class="beliefs">
        {shown.map((lesson) => (
          <Item key={lesson.id} {...lesson} />
        ))}
      </ul>
      <More
        shown={shown.length}
        total={lessons.length}
        onMore={setLimit}
        otherwise="zaxy memory lessons --all lists the rest."
      />
    </Group>
  );
}
