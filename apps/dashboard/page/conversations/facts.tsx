import type { ConversationSummary } from '@zaxy/memory/internal';
import type { VNode } from 'preact';
import { moment } from '../format.js';
import { clientInWords } from '../words.js';

/** When and where a conversation took place. */
export function Facts({ conversation }: { conversation: ConversationSummary }): VNode {
  const { ended_at: last, client, branch, origin, untrusted } = conversation;
  const facts = [
    moment(last),
    client && clientInWords(client),
    branch,
    origin && `from ${origin.author}`,
    untrusted && 'came with the clone',
  ];
  return <small class="facts-line">{facts.filter(Boolean).join(' · ')}</small>;
}
