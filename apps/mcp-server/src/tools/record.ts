import { FEEDBACK_KINDS } from '@zaxy/memory';
import { onlyRetires, SUGGESTED_EVENTS } from '@zaxy/memory/internal';
import * as z from 'zod/mini';
import { count, defineTool, described, flag, text } from '../tool.js';

const target = {
  citation: described(text, 'As shown, e.g. e12#3fa9; or give entity_name'),
  entity_name: text,
  entity_type: text,
};

export const appendTool = defineTool({
  name: 'memory_append',
  description: `Record what should outlive this conversation. event_type {payload}:
${SUGGESTED_EVENTS.join('\n')}
Other types are searchable too. Any payload may add supersedes (the name or citation of what it replaces), files (paths), valid_from, valid_to, private: true (never synced), and quotes: [{citation, text}], the exact words that it rests on (citation "latest" finds the user's recent turn). A rule may quote only the user. Secrets are masked.`,
  effect: 'write',
  input: {
    event_type: z.string(),
    actor: described(z.string(), 'user or assistant'),
    payload: z.record(z.string(), z.unknown()),
    thread: described(text, 'Same as session_id'),
    global: described(flag, "The user's personal memory, for all projects. Only if they ask"),
  },
  admin: ({ event_type, actor, payload }) => onlyRetires({ type: event_type, actor, payload }),
  run: ({ session }, { event_type, actor, payload }) =>
    session.append({ type: event_type, actor, payload }),
});

export const reflectTool = defineTool({
  name: 'memory_reflect',
  description:
    "Page through the user's turns that no reflection has covered, with the current rules, and record the rules and decisions in them with memory_append. Repeat with finished until no turns come.",
  effect: 'write',
  input: {
    finished: described(text, 'The page of the last reply, once you have recorded its rules'),
    max_tokens: described(count, 'Page size, default 4000'),
  },
  run: ({ session }, { finished, max_tokens }) =>
    session.reflect({ finished, maxTokens: max_tokens }),
});

export const invalidateTool = defineTool({
  name: 'memory_invalidate',
  description: 'Retire a fact or passage that is wrong and has no replacement. Its history stays.',
  effect: 'destructive',
  input: {
    ...target,
    invalid_at: described(text, 'ISO time, default now'),
    reason: text,
    global: flag,
  },
  run: ({ session }, { citation, entity_name, entity_type, invalid_at, reason }) =>
    session.invalidate({
      citation,
      entityName: entity_name,
      entityType: entity_type,
      invalidAt: invalid_at,
      reason,
    }),
});

export const feedbackTool = defineTool({
  name: 'memory_feedback',
  description:
    'Say whether a recalled item helped; it moves later ranking. A checkout gives ready arguments.',
  effect: 'write',
  input: {
    feedback: z.enum(FEEDBACK_KINDS),
    ...target,
    actor: text,
    source: text,
    query: text,
    reason: text,
    score: z.optional(z.number()),
    importance: z.optional(z.number()),
  },
  run: ({ session }, { entity_name, entity_type, ...rest }) =>
    session.feedback({ ...rest, entityName: entity_name, entityType: entity_type }),
});
