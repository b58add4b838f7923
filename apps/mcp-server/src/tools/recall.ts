import type { QueryResult } from '@zaxy/memory';
import * as z from 'zod/mini';
import { count, defineTool, described, flag, text, type ToolCall } from '../tool.js';

const asOf = described(text, 'ISO time: show what held then');
const now = described(text, 'ISO time that anchors "last week"');

function listed<T>(call: ToolCall, { items, warnings }: QueryResult<T>): T[] {
  for (const warning of warnings) call.warn(warning);
  return items;
}

export const checkoutTool = defineTool({
  name: 'memory_checkout',
  description:
    'Recall before you answer or act when earlier work, decisions or preferences may matter. Returns a small, current, cited prompt. Follow quality.answerability: answer_from_memory, refresh_recommended (check, or rephrase) or ask_user (memory lacks it).',
  effect: 'read',
  input: {
    query: described(z.string(), 'A plain question, with the names and paths you know'),
    max_tokens: described(count, 'Prompt budget, default 2000'),
    limit: count,
    temporal_filter: asOf,
    now,
    ref: described(text, 'Answer as at this ref'),
    detail: described(flag, 'Also return the items as data'),
    all_projects: described(flag, "Search the user's other projects too"),
  },
  run: (
    { session },
    { query, max_tokens, limit, temporal_filter, now, detail, ref, all_projects },
  ) =>
    session.checkout(query, {
      maxTokens: max_tokens,
      limit,
      asOf: temporal_filter,
      now,
      detail,
      ref,
      allProjects: all_projects,
    }),
});

export const queryTool = defineTool({
  name: 'memory_query',
  description:
    'Ranked list of facts and passages, with scores and citations. Prefer memory_checkout for answering.',
  effect: 'read',
  input: {
    query: z.string(),
    limit: count,
    temporal_filter: asOf,
    now,
    global: flag,
    all_projects: flag,
  },
  run: async (call, { query, limit, temporal_filter, now, all_projects: allProjects }) =>
    listed(
      call,
      await call.session.query(query, { limit, asOf: temporal_filter, now, allProjects }),
    ),
});

export const verbatimTool = defineTool({
  name: 'memory_verbatim',
  description: 'Find exact wording: turns, documents and command output as they were recorded.',
  effect: 'read',
  input: { query: z.string(), limit: count },
  run: async (call, { query, limit }) =>
    listed(call, await call.session.verbatim(query, { limit })),
});

export const bootstrapTool = defineTool({
  name: 'memory_bootstrap',
  description:
    "Call once as a conversation starts: rules, the user's habits, commands and traps, open tasks, decisions and recent work.",
  effect: 'read',
  input: { current_task: text },
  run: ({ session }, { current_task }) => session.bootstrap({ currentTask: current_task }),
});

export const capabilitiesTool = defineTool({
  name: 'memory_capabilities',
  description: "Memory's health, tools and event types. Call it when memory seems empty or stale.",
  effect: 'read',
  input: { current_task: text },
  run: ({ session }, { current_task }) => session.capabilities(current_task),
});

export const replayTool = defineTool({
  name: 'memory_replay',
  description: 'Audit: verify the log and return up to 1000 raw events, superseded ones too.',
  effect: 'read',
  admin: true,
  input: { from_seq: count },
  run: ({ session }, { from_seq }) => session.replay(from_seq),
});
