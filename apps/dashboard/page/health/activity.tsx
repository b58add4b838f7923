import type { VNode } from 'preact';
import { useApi } from '../api.js';
import { ago, moment } from '../format.js';
import { Cite, Notice, Problem } from '../parts.js';

const ACTIVITIES = [
  ['last_bootstrap', 'Gives an agent its bearings'],
  ['last_checkout', 'Answers an agent’s question'],
  ['last_feedback', 'Says which memories helped'],
  ['last_capture', 'Records turns, commands and edits'],
] as const;
const CHECKED_FACTS = 100;

/** Whether agents still write to this memory and read from it. */
export function Activity({ revision }: { revision: string }): VNode {
  const { data: usage, error } = useApi('usage', {}, revision);
  const recent = useApi('facts', { limit: CHECKED_FACTS }, revision).data?.facts ?? [];
  const stale = recent.filter((fact) => fact.current && fact.may_be_stale);
  if (!usage) return <Problem error={error} />;
  return (
    <>
      <h2>Activity</h2>
      <div class="tiles">
        {ACTIVITIES.map(([name, purpose]) => {
          const time = usage[name];
          return (
            <div class="tile">
              <h3>{name.replace('_', ' ')}</h3>
              <p class={`figure ${time ? '' : 'plain'}`}>{time ? ago(time) : 'Never'}</p>
              <small>{time ? moment(time) : purpose}</small>
            </div>
          );
        })}
      </div>
      <h2>Warnings</h2>
      {usage.warnings.map(({ message, fix }) => (
        <Notice text={`${message} ${fix}`} />
      ))}
      {stale.map(({ citation, entity_name: name }) => (
        <p class="notice warn">
          “{name}” may be stale: a file that it is about has changed. <Cite citation={citation} />
        </p>
      ))}
      {usage.warnings.length + stale.length === 0 && (
        <Notice tone="good" text="None. Memory is in use." />
      )}
    </>
  );
}
