import type { Beliefs } from '@zaxy/memory/internal';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useApi, useTick } from '../api.js';
import { Problem } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';
import { Activity } from './activity.js';
import { Facts } from './beliefs.js';
import { Briefing } from './briefing.js';
import { Lessons } from './lessons.js';

const FIRST_SHOWN = 5;
/** A file can go stale, trust can be withdrawn and personal memory can change with no new event. */
const POLL_MS = 15_000;
const FIRST_DECISION = `memory append decision.made '{"decision": "Use PostgreSQL"}'`;

export function OverviewView(props: { revision: string }): VNode {
  const revision = `${props.revision} ${useTick(POLL_MS)}`;
  const [limits, setLimits] = useState<Partial<Record<keyof Beliefs, number>>>({});
  const beliefs = useApi(
    'beliefs',
    { limit: Math.max(FIRST_SHOWN, ...Object.values(limits)) },
    revision,
  );
  const lessons = useApi('lessons', {}, revision);
  const group = (
    name: keyof Beliefs,
    title: string,
    usualType: string,
    empty: ComponentChildren,
  ): VNode | undefined =>
    beliefs.data && (
      <Facts
        {...{ title, usualType, empty }}
        group={beliefs.data[name]}
        limit={limits[name] ?? FIRST_SHOWN}
        onMore={(limit) => setLimits({ ...limits, [name]: limit })}
      />
    );
  return (
    <div class="sheet overview">
      <div class="column">
        <h2>What the agent believes now</h2>
        <Problem error={beliefs.error ?? lessons.error} />
        {group(
          'rules',
          'Rules',
          'rule',
          'None yet. Start a prompt with “Remember:”, or make a lesson a rule.',
        )}
        {!!beliefs.data?.personal.total &&
          group('personal', 'Personal rules, for every project', 'rule', '')}
        {group(
          'decisions',
          'Decisions',
          'decision',
          <>
            None yet. A connected agent records them, or you can:{' '}
            <ZaxyCommand text={`zaxy ${FIRST_DECISION}`} />
          </>,
        )}
        {group('open', 'Open work', 'task', 'No task or goal is open.')}
        {lessons.data && <Lessons lessons={lessons.data.lessons} />}
        {!!beliefs.data?.notes.total && group('notes', 'Notes and diagnoses', 'note', '')}
      </div>
      <div class="column">
        <h2>What it is given</h2>
        <Briefing revision={revision} />
        <Activity revision={revision} />
      </div>
    </div>
  );
}
