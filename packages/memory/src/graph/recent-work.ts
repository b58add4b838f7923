import { formatCitation } from '@zaxy/eventloom';
import type { Entity, Ledger } from '@zaxy/projection';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { Conversations } from './conversations.js';

/** A conversation, a file or a command, at its latest use. */
export interface Used {
  entity: Entity;
  label: string;
  seq: number;
  citation: string;
  time: number;
  /** The edits of a conversation or a file, or the runs of a command. */
  count: number;
}

export interface Selection {
  /** Undefined when everything matches. */
  matches: ((text: string) => boolean) | undefined;
  limit: number;
}

export interface Listed {
  used: Used[];
  total: number;
}

/** The files or commands that the facts on some shelves lead to, the latest used first. */
export function recentSubjects(
  ledger: Ledger,
  type: 'file' | 'command',
  shelves: string[],
  { matches, limit }: Selection,
): Listed {
  const found = new Map<string, Used>();
  for (const seq of shelves.flatMap((shelf) => ledger.seqsOfType(shelf))) {
    const entry = ledger.untrusted(seq) === 'hidden' ? undefined : ledger.entry(seq);
    if (!entry) continue;
    for (const { type: relation, target: entity } of entry.edges) {
      if (entity.type !== type) continue;
      const citation = formatCitation(ledger.session, { seq, hash: entry.hash });
      const use = { entity, label: entity.name, seq, citation, time: entry.from, count: 0 };
      const before = found.get(entity.id) ?? use;
      const count = before.count + (relation === 'concerns' ? 0 : 1);
      found.set(entity.id, { ...(before.time > use.time ? before : use), count });
    }
  }
  const used = [...found.values()].filter(({ label }) => matches?.(label) ?? true);
  used.sort((a, b) => b.time - a.time || b.seq - a.seq);
  return { used: used.slice(0, limit), total: used.length };
}

export async function recentConversations(
  context: SessionContext,
  ledger: Ledger,
  { matches, limit }: Selection,
): Promise<Listed> {
  const conversations = new Conversations(context, ledger);
  const all = [...(await conversations.all()).values()];
  const used: Used[] = [];
  let matched = 0;
  // A title costs reads of the log, so only a search reads them all.
  for (const { entity, span } of matches ? all : all.slice(0, limit)) {
    const label = await conversations.titleOf(entity.id);
    if (matches && (!matches(label) || ++matched > limit)) continue;
    for (const event of await eventsAt(context, ledger, [span.request])) {
      const [citation, count] = [
        formatCitation(ledger.session, event),
        conversations.countEdits(span),
      ];
      used.push({ entity, label, seq: event.seq, citation, time: span.end, count });
    }
  }
  return { used, total: matches ? matched : all.length };
}
