import type { ListedConversation } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useApi } from '../api.js';
import { counted, moment } from '../format.js';
import { conversationLink, fileLink, placeLink } from '../links.js';
import { More } from '../more.js';
import { Problem } from '../parts.js';
import type { Route } from '../route.js';
import { Facts } from './facts.js';

interface ListProps {
  route: Route;
  revision: string;
}

const [FIRST_SHOWN, NAMED_FILES] = [50, 2];
const NARROW_DOWN = 'Search to find the others.';

const fileName = (path: string): string => path.replace(/^.*[\\/]/, '');

function filesInWords(files: ListedConversation['files']): string {
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : '';
  return files.slice(0, NAMED_FILES).map(fileName).join(', ') + more;
}

export function ConversationList({ route, revision }: ListProps): VNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const { data, error } = useApi('conversations', { text: route.find, limit }, revision);
  if (!data) return <Problem error={error} />;
  return (
    <nav aria-label="Conversations" class="listing">
      <p class="tally" role="status">
        {counted(data.total, 'conversation')}
        {route.find ? ' found. ' : ', newest first'}
        {route.find && (
          <a href={placeLink({ view: 'timeline', text: route.find })}>Search what was said</a>
        )}
      </p>
      {data.conversations.map((each) => (
        <a
          key={each.id}
          href={conversationLink(each.id)}
          aria-current={each.id === route.conversation}
        >
          <span class="title clamp">{each.title}</span>
          <Facts conversation={each} />
          {each.files.length > 0 && <small class="mono touched">{filesInWords(each.files)}</small>}
        </a>
      ))}
      <More
        shown={data.conversations.length}
        total={data.total}
        onMore={setLimit}
        otherwise={NARROW_DOWN}
      />
    </nav>
  );
}

export function FileList({ route, revision }: ListProps): VNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const { data, error } = useApi('files', { text: route.find, limit }, revision);
  if (!data) return <Problem error={error} />;
  return (
    <nav aria-label="Files" class="listing">
      <p class="tally" role="status">
        {counted(data.total, route.find ? 'file' : 'edited file')}
        {route.find ? ' found' : ', newest first'}
      </p>
      {data.files.map(({ path, edits, commits, edited_at: last }) => (
        <a key={path} href={fileLink(path)} aria-current={path === route.file}>
          <span class="title">{fileName(path)}</span>
          {fileName(path) !== path && <small class="mono touched">{path}</small>}
          <small>
            {[edits && counted(edits, 'edit'), commits && counted(commits, 'commit'), moment(last)]
              .filter(Boolean)
              .join(' · ')}
          </small>
        </a>
      ))}
      <More
        shown={data.files.length}
        total={data.total}
        onMore={setLimit}
        otherwise={NARROW_DOWN}
      />
    </nav>
  );
}
