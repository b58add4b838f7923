import * as z from 'zod/mini';
import { count, defineTool, text } from '../tool.js';

// The server takes `namespace` as the session's id.
const namespace = text;

export const addNoteTool = defineTool({
  name: 'memory_add',
  description: 'Save a note under a key, replacing that key’s last one. A namespace is a session.',
  effect: 'write',
  input: {
    key: z.string(),
    body: z.string(),
    title: text,
    namespace,
    metadata: z.optional(z.record(z.string(), z.unknown())),
  },
  run: ({ session }, { key, body, title, metadata }) =>
    session.notes.add({ key, body, title, metadata, actor: 'assistant' }),
});

export const searchNotesTool = defineTool({
  name: 'memory_search',
  description: 'Search keyed notes only. full adds whole bodies.',
  effect: 'read',
  input: { query: z.string(), namespace, limit: count, full: z.optional(z.boolean()) },
  run: ({ session }, { query, limit, full }) => session.notes.search(query, { limit, full }),
});

export const getNoteTool = defineTool({
  name: 'memory_get',
  description: 'Read a note by its key.',
  effect: 'read',
  input: { key: z.string(), namespace },
  run: ({ session }, { key }) => session.notes.get(key),
});

export const listNotesTool = defineTool({
  name: 'memory_list',
  description: 'List notes, latest first.',
  effect: 'read',
  input: { namespace, limit: count },
  run: ({ session }, { limit }) => session.notes.list(limit),
});
