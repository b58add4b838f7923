import { inert } from '@zaxy/checkout';
import { readable } from '@zaxy/checkout/internal';
import type { Passage } from '@zaxy/projection';
import { clip } from '@zaxy/text';

/** Words with which a reply opens before it says anything. */
const PLEASANTRY =
  /^(?:(?:all )?(?:done|good|set|clear)|perfect|great|ok(?:ay)?|sure|yes|here(?:['’]s| is) (?:a |the )?(?:summary|what)[^.:\n]{0,40}|summary(?: of changes)?)[.!:,]\s+/i;
const PLAN_TITLE = /^\s*#+ (.{8,})/;

/** Cut after a whole word. */
function clipWords(text: string, length: number): string {
  const clipped = clip(text, length);
  return clipped === text ? text : clipped.replace(/[\s,;:]+\S{0,20}…$/, '…');
}

/** The start of a turn on one inert line, without its markup. Of a plan, its title. */
export function gistOf(passage: Passage, length: number): string {
  const title = passage.form === 'plan' && PLAN_TITLE.exec(passage.text)?.[1];
  const end = Math.min(passage.text.length, 2 * length + 200);
  const text = inert(title || readable(passage, { start: 0, end, share: 1 }));
  const said =
    passage.role === 'user' ? text : text.replace(PLEASANTRY, '').replace(PLEASANTRY, '');
  return clipWords(said || text, length);
}
