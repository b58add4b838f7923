import { inert, type Item } from '@zaxy/checkout';
import { shortCitation } from '@zaxy/eventloom';
import { extract } from '@zaxy/projection';
import { clip } from '@zaxy/text';
import { localDay } from '@zaxy/text/internal';
import type { Conversation, Span } from './conversations.js';
import { QUESTIONS } from './fact-parts.js';
import { gistOf } from './gist.js';
import type { Line, Part } from './layout.js';
import { itemLine, type Source } from './source.js';
import { readStoppingPoint } from './stopping-point.js';

const [ASKED_CHARACTERS, ENDED_CHARACTERS, BRANCH_CHARACTERS] = [100, 120, 40];
const STOPPED_CHARACTERS = { user: 300, assistant: 600, other: 140 };

function placeOf(time: number, branch: string | undefined): string {
  return localDay(time) + (branch ? ` on branch ${clip(inert(branch), BRANCH_CHARACTERS)}` : '');
}

function conversationLine({ asked, reply, branch, end }: Conversation): Line {
  const shown = [
    { item: asked, text: gistOf(asked.passage, ASKED_CHARACTERS) },
    ...(reply ? [{ item: reply, text: gistOf(reply.passage, ENDED_CHARACTERS) }] : []),
  ];
  const told = shown
    .map(
      ({ item, text }) =>
        `${text}${reply ? '' : ' (no closing reply)'} [${shortCitation(item.event)}]`,
    )
    .join(' → ');
  return { text: `- ${placeOf(end, branch)}: ${told}`, shown };
}

/** `total` counts those that are not listed too. */
export function conversationsPart(listed: readonly Conversation[], total: number): Part {
  return {
    title: 'Recent Conversations: asked → ended',
    lines: listed.map(conversationLine),
    unread: { count: total - listed.length },
    question: QUESTIONS.history,
    assured: 3,
  };
}

function stoppedText({ passage, event }: Item): string {
  if (passage.role === 'user' || passage.role === 'assistant')
    return gistOf(passage, STOPPED_CHARACTERS[passage.role]);
  const short = (text: string): string => clip(inert(text), STOPPED_CHARACTERS.other);
  const { run } = extract(event);
  // What an edit wrote is in the file.
  if (!run) return short(passage.text.split(' — ', 1).join(''));
  const command = run.command.replace(/\s*(?:"?\$\(cat )?<<[^]*|\n[^]*/, ' …');
  const output = run.outcome === 'failed' && run.output ? ` — ${short(run.output)}` : '';
  return `$ ${short(command)} (${run.outcome.replace('_', ' ')})${output}`;
}

/** The newest line alone says if it was on another branch. */
export async function stoppedPart(source: Source, last: Span | undefined): Promise<Part> {
  const items = last ? await readStoppingPoint(source.reader, last) : [];
  const plain = { place: source.place };
  const lines = items.map((item, at) =>
    itemLine(at === 0 ? source : plain, item, stoppedText(item)),
  );
  return {
    title: 'Where We Stopped',
    lines,
    question: 'Where did we stop?',
    assured: 4,
    isReversed: true,
  };
}
