import { shortCitation } from '@zaxy/eventloom';
import { textField } from '@zaxy/projection';
import type { Hit } from '@zaxy/retrieval';
import { clip, localDay, singleLine } from '@zaxy/text';

/** What a line of the prompt is made from. */
export type Item = Pick<Hit, 'event' | 'passage' | 'fact' | 'validFrom' | 'validTo'>;

/** Short remarks on an item, such as "may be stale". */
export type Annotate = (item: Item) => string[];

const MAX_LABEL = 40;

/** Stored text as part of one line, in which it can forge no heading, citation or closing tag. */
export function inert(text: string): string {
  return singleLine(text)
    .replace(/\b(e\d+)#(?=[0-9a-f]{4})/gi, '$1＃')
    .replace(/\[(e\d+)\]/gi, '($1)')
    .replace(/(eventloom):\/\//gi, '$1：//')
    .replace(/<(?=\/?(?:zaxy-memory|system-reminder))/gi, '‹');
}

function labelOf({ passage, fact }: Item): string {
  if (passage.role === 'fact' && fact) return fact.entity.type.replaceAll('_', ' ');
  return clip(inert(passage.speaker ?? passage.role), MAX_LABEL);
}

function remarks(item: Item, branch: string | undefined, annotate: Annotate | undefined): string {
  const its = textField(item.event.payload, 'git_branch');
  const elsewhere = branch && its && its !== branch ? [`on branch ${clip(its, MAX_LABEL)}`] : [];
  const all = [...elsewhere, ...(annotate?.(item) ?? [])];
  return all.length === 0 ? '' : ` (${inert(all.join(', '))})`;
}

/** `text` must be inert already. */
export function renderLine(
  item: Item,
  text: string,
  context: { branch?: string; annotate?: Annotate },
): string {
  const day = localDay(item.validFrom);
  const label = labelOf(item) + remarks(item, context.branch, context.annotate);
  return `- ${day} ${label}: ${text} [${shortCitation(item.event)}]`;
}
