import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { keepScroll } from '../kept-scroll.js';
import { placeLink } from '../links.js';
import { Blank, SearchBox } from '../parts.js';
import { ZaxyCommand } from '../reaching.js';
import { amend, type Route } from '../route.js';
import { FileHistory } from './file.js';
import { ConversationList, FileList } from './list.js';
import { READER } from './reading-place.js';
import { Transcript } from './transcript.js';

export function ConversationsView({ route, revision }: { route: Route; revision: string }): VNode {
  const { conversation, file, find = '' } = route;
  const isFiles = conversation === undefined && (route.list === 'files' || file !== undefined);
  const list = isFiles ? 'files' : undefined;
  const isReading = (conversation ?? file) !== undefined;
  const opened = useRef<HTMLElement | null>(null);
  // On a narrow page the list was hidden meanwhile, and its link lost the focus.
  useLayoutEffect(() => {
    if (isReading) opened.current = document.querySelector('.listing > [aria-current=true]');
    else opened.current?.focus();
  }, [conversation, file]);
  return (
    <div class={`browse ${isReading ? 'reading' : ''}`}>
      <div class="index">
        <nav class="tabs" aria-label="What to list">
          <a href={placeLink({ view: 'conversations' })} aria-current={!isFiles}>
            Conversations
          </a>
          <a href={placeLink({ view: 'conversations', list: 'files' })} aria-current={isFiles}>
            Files
          </a>
        </nav>
        <SearchBox
          label={isFiles ? 'Search files' : 'Search titles, branches, files'}
          value={find}
          onSearch={(text) => amend({ find: text })}
        />
        {isFiles ? (
          <FileList {...{ route, revision }} />
        ) : (
          <ConversationList {...{ route, revision }} />
        )}
      </div>
      <section
        class="reader"
        aria-label={isFiles ? 'File' : 'Conversation'}
        tabIndex={-1}
        onScroll={({ currentTarget }) => keepScroll(READER, currentTarget.scrollTop)}
      >
        <a class="back" href={placeLink({ view: 'conversations', list, find })}>
          ← Back to the list
        </a>
        {conversation !== undefined && <Transcript key={conversation} {...{ route, revision }} />}
        {conversation === undefined && file !== undefined && (
          <FileHistory key={file} path={file} revision={revision} />
        )}
        {!isReading && (
          <Blank
            title={isFiles ? 'Pick a file to see why it changed' : 'Pick a conversation to read it'}
          >
            <p>Past ones that are missing here come in with</p>
            <p>
              <ZaxyCommand text="zaxy init --import" />
            </p>
          </Blank>
        )}
      </section>
    </div>
  );
}
