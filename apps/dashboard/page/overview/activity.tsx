import type { Activity as Found } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useApi } from '../api.js';
import { counted, figure, moment } from '../format.js';
import { conversationLink, placeLink } from '../links.js';
import { More } from '../more.js';
import { Problem } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';
import { Chart } from './chart.js';

function Row({ conversation, last_at: last, times, tokens }: Found['spending'][number]): VNode {
  const link = conversation
    ? conversationLink(conversation.id)
    : placeLink({ view: 'timeline', type: 'memory.checkout,memory.bootstrap' });
  return (
    <tr>
      <td>
        <a href={link}>{conversation?.title ?? 'Outside a recorded conversation'}</a>
        <small>{moment(last)}</small>
      </td>
      <td>{figure(times)}</td>
      <td>{figure(tokens)}</td>
    </tr>
  );
}

export function Activity({ revision }: { revision: string }): VNode {
  const [limit, setLimit] = useState(6);
  const { data, error } = useApi('activity', { limit }, revision);
  return (
    <section class="pane activity" aria-label="Activity">
      <h2>
        What Zaxy has been doing
        {!!data?.readings && (
          <span class="count">{counted(data.tokens, 'token')} given to agents</span>
        )}
      </h2>
      <Problem error={error} />
      {data && <Chart quarters={data.quarters} />}
      {data?.readings === 0 && (
        <div class="empty muted">
          No agent has been given any of this memory yet. To connect one:{' '}
          <ZaxyCommand text="zaxy init" />
        </div>
      )}
      {!!data?.readings && (
        <>
          <table>
            <thead>
              <tr>
                <th>Memory put before the agent in</th>
                <th>Times</th>
                <th>Tokens</th>
              </tr>
            </thead>
            <tbody>
              {data.spending.map((row) => (
                <Row key={row.conversation?.id} {...row} />
              ))}
            </tbody>
          </table>
          <More
            shown={data.spending.length}
            total={data.total}
            onMore={setLimit}
            otherwise="Each conversation shows its own."
          />
        </>
      )}
    </section>
  );
}
