import type { Lesson } from '@zaxy/memory';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../format.js';
import { More } from '../more.js';
import { Cite, Message } from '../parts.js';
import { Actions, Group } from './beliefs.js';

const TITLES: Record<Lesson['kind'], string> = {
  instruction: 'Lessons: what you keep asking for',
  trap: 'Lessons: errors, and what mended them',
  command: 'Lessons: commands that work here',
};
const FIRST_SHOWN = 3;
const CITED = 2;

function Item({ id, text, conversations, citations }: Lesson): VNode {
  return (
    <li>
      <p class="clamp">
        <Message text={text} />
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

function OfKind({ title, lessons }: { title: string; lessons: readonly Lesson[] }): VNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const shown = lessons.slice(0, limit);
  return (
    <Group
      title={title}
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

export function Lessons({ lessons }: { lessons: readonly Lesson[] }): VNode {
  if (lessons.length === 0) return <OfKind title="Lessons" lessons={[]} />;
  const groups = Object.entries(TITLES).map(([kind, title]) => ({
    title,
    lessons: lessons.filter((each) => each.kind === kind),
  }));
  return (
    <>
      {groups.map((group) => group.lessons.length > 0 && <OfKind key={group.title} {...group} />)}
    </>
  );
}
