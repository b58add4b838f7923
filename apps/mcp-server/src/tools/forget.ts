import * as z from 'zod/mini';
import { defineTool, described, flag, text } from '../tool.js';

/** The model pays for each one. */
const MAX_LISTED = 20;

export const forgetTool = defineTool({
  name: 'memory_forget',
  description: 'Erase content and its copies for good. Only when the user asks.',
  effect: 'destructive',
  isIrreversible: true,
  input: {
    citation: text,
    citations: z.optional(z.array(z.string())),
    matching: described(text, 'Text; previews unless confirm'),
    conversation: text,
    since: text,
    until: text,
    confirm: flag,
    global: flag,
    admin_token: text,
  },
  run: async (
    { session },
    { citation, citations = [], matching, conversation, since, until, confirm },
  ) => {
    const search = { matching, conversation, since, until };
    const { events, ...result } = await session.forget({
      citations: citation === undefined ? citations : [citation, ...citations],
      ...search,
      preview: !(confirm ?? Object.values(search).every((each) => each === undefined)),
    });
    const listed = events
      .slice(0, MAX_LISTED)
      .map(({ citation: cited, type, summary, fields }) => ({
        citation: cited,
        type,
        summary,
        fields,
      }));
    return { ...result, event_count: events.length, events: listed };
  },
});
