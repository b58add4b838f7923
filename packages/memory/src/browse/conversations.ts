import type { SessionContext } from '../context/context.js';
import { containing } from '../history/text-match.js';
import { summaryOfTalk, talksOf, type ConversationSummary, type Talk } from './catalogue.js';
import { pageOf, type PageOptions } from './page.js';
import { costOf, readingsOf } from './readings.js';

export interface ListedConversation extends ConversationSummary {
  /** How often a hook put memory before the agent, and what that cost. */
  told: number;
  told_tokens: number;
}

export interface Conversations {
  total: number;
  /** The one that ended last comes first. */
  conversations: ListedConversation[];
}

/** `text` is looked for in titles, clients, branches, files and ids. */
export function conversations(
  context: SessionContext,
  options: PageOptions = {},
): Promise<Conversations> {
  const holds = options.text === undefined ? undefined : containing(options.text);
  return context.read(async (ledger) => {
    const found: Talk[] = [];
    for (const talk of [...talksOf(ledger).values()].sort((a, b) => b.end - a.end)) {
      const summary = holds && (await summaryOfTalk(context, ledger, talk));
      const texts = summary && [
        summary.title,
        summary.id,
        summary.client,
        summary.branch,
        ...summary.files,
      ];
      if (!texts || texts.some((text) => text && holds(text))) found.push(talk);
    }
    const readings = readingsOf(ledger);
    const listed: ListedConversation[] = [];
    for (const talk of pageOf(found, options, 50)) {
      const own = readings.filter(({ code }) => code === talk.code);
      listed.push({
        ...(await summaryOfTalk(context, ledger, talk)),
        told: own.length,
        told_tokens: costOf(own),
      });
    }
    return { total: found.length, conversations: listed };
  });
}
