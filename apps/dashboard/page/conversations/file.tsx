import type { Change } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useApi } from '../api.js';
import { counted, moment } from '../format.js';
import { conversationLink, placeLink } from '../links.js';
import { More } from '../more.js';
import { Problem } from '../parts.js';
import { useReadingPlace } from './reading-place.js';
import { Call, Turn } from './steps.js';

/** More edits than this for one request are folded. */
const OPEN_EDITS = 3;

function Changed({ at, conversation, requests, remark, steps }: Change): VNode {
  if (steps[0]?.kind === 'commit')
    return (
      <li class="change">
        <Turn step={steps[0]} />
      </li>
    );
  return (
    <li class="change">
      <div class="meta">
        <b>{moment(at)}</b>
        {conversation ? (
          <a href={conversationLink(conversation.id, steps[0]?.seq)}>{conversation.title}</a>
        ) : (
          <span>Outside a recorded conversation</span>
        )}
      </div>
      {conversation && requests.length === 0 && (
        <p class="muted">No request is on record before this.</p>
      )}
      {[...requests, ...(remark ? [remark] : [])].map((step) => (
        <Turn key={step.seq} step={step} />
      ))}
      {steps.map((step) => (
        <Call
          key={step.seq}
          step={{ ...step, path: undefined }}
          isOpen={steps.length <= OPEN_EDITS}
        />
      ))}
    </li>
  );
}

export function FileHistory({ path, revision }: { path: string; revision: string }): VNode {
  const [limit, setLimit] = useState(20);
  const { data, error } = useApi('file', { path, limit }, revision);
  useReadingPlace(!!data, path);
  if (!data) return <Problem error={error} />;
  return (
    <div class="transcript file">
      <div class="heading">
        <h2 class="mono">{data.path}</h2>
        <div class="meta">
          <span>
            {data.total > 0
              ? `${counted(data.total, 'change')}, newest first. The edits for one request count as one`
              : 'No edit of this file is on record.'}
          </span>
          {data.changes.some(({ steps }) => steps[0]?.kind === 'edit') && (
            <a href={placeLink({ view: 'graph', file: path })}>Show in the graph</a>
          )}
        </div>
      </div>
      {data.facts.map((step) => (
        <Turn key={step.seq} step={step} />
      ))}
      <ol>
        {data.changes.map((change) => (
          <Changed key={change.steps[0]?.seq} {...change} />
        ))}
      </ol>
      <More
        shown={data.changes.length}
        total={data.total}
        onMore={setLimit}
        otherwise="Timeline has the older ones."
      />
    </div>
  );
}
