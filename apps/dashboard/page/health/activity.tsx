import type { VNode } from 'preact';
import type { Answers } from '../../src/index.js';
import { useApi } from '../api.js';
import { ago, moment } from '../format.js';
import { Problem } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';
import { Finding } from './findings.js';

const ACTIVITIES = [
  ['last_capture', 'Last recorded live', 'An import or a sync does not count'],
  ['last_bootstrap', 'Last briefing', 'Given as a conversation starts'],
  ['last_checkout', 'Last lookup', 'Answers a question from memory'],
  ['last_feedback', 'Last feedback', 'Says which memories helped'],
] as const;

/** Which agents are connected, and whether they still write to this memory and read from it. */
export function Activity(props: {
  agents: Answers['health']['agents'] | undefined;
  revision: string;
}): VNode {
  const { agents, revision } = props;
  const { data: usage, error } = useApi('usage', {}, revision);
  // Doctor has the other warnings.
  const disuse = usage?.warnings.find(({ code }) =>
    ['never_used', 'stale_checkout'].includes(code),
  );
  return (
    <>
      <h2>Agents</h2>
      {agents && (
        <ul class="pane findings agents">
          {agents.map(({ title, hooks, mcp }) => (
            <Finding tone="plain" subject={title}>
              <p>{hooks ? `Records and is briefed by the hooks in ${hooks}` : 'Has no hooks'}</p>
              <p>{mcp ? `Can ask through the MCP server in ${mcp}` : 'Has no MCP server'}</p>
            </Finding>
          ))}
          {agents.length === 0 && (
            <Finding tone="warn" subject="None">
              No agent is connected to this project.
            </Finding>
          )}
          {usage?.watcher.running && (
            <Finding tone="plain" subject="Watcher">
              Records agents’ transcripts as they grow
            </Finding>
          )}
          {disuse && (
            <Finding tone="plain" subject="Not in use">
              <p>{disuse.message} To try it:</p>
              <ZaxyCommand text={'zaxy memory checkout "What did we do last?"'} />
            </Finding>
          )}
        </ul>
      )}
      <Problem error={error} />
      {usage && (
        <div class="tiles">
          {ACTIVITIES.map(([field, title, purpose]) => {
            const time = usage[field];
            return (
              <div class="tile">
                <h3>{title}</h3>
                <p class={`figure ${time ? '' : 'plain'}`}>{time ? ago(time) : 'Never'}</p>
                <small>{time ? moment(time) : purpose}</small>
              </div>
            );
          })}
        </div>
      )}
    </>
  );
}
