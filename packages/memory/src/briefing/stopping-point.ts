import type { Item } from '@zaxy/checkout';
import type { EventLog } from '@zaxy/eventloom';
import { textField, type Ledger } from '@zaxy/projection';
import { stillHolds } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';

export interface Whereabouts {
  /** The git branch in use. */
  branch?: string;
  /** A conversation that goes on, as after compaction. */
  conversation?: string;
  /** Pass over a conversation that holds only prompts, as the one that is asking may. */
  answered?: boolean;
}

const COMPARED_CONVERSATIONS = 40;
const READ_PASSAGES = 80;
/** How many of a conversation's last records of each kind say where it stopped. */
const QUOTAS = { user: 2, assistant: 1, 'file.edit.applied': 4, 'command.completed': 1 };

/** Each conversation's last passage, the latest first. An import may bring old ones late. */
function conversationEnds(ledger: Ledger): number[] {
  const { conversationOf, columns, lastSeq } = PassageTable.of(ledger);
  const ends: number[] = [];
  const timeOf = (seq: number): number => columns.time[seq] ?? 0;
  for (let seq = 1; seq <= lastSeq; seq++) {
    const number = conversationOf[seq] ?? 0;
    if (number > 0 && !ledger.untrusted(seq)) ends[number] = seq;
  }
  return ends
    .filter(Boolean)
    .sort((a, b) => timeOf(b) - timeOf(a) || b - a)
    .slice(0, COMPARED_CONVERSATIONS);
}

async function lastRecords(
  log: EventLog,
  ledger: Ledger,
  end: number,
  at: number,
): Promise<Item[]> {
  const table = PassageTable.of(ledger);
  const seqs: number[] = [];
  for (let seq = end; seq > 0 && seqs.length < READ_PASSAGES; seq = table.previous[seq] ?? 0)
    if (!ledger.untrusted(seq)) seqs.push(seq);
  const events = await log.get(seqs.map((seq) => table.locate(seq)));
  const items = events.flatMap((event): Item[] => {
    if (!event || event.payload.speaker === 'subagent' || ledger.isUndone(event.seq)) return [];
    const lifetime = ledger.lifetime(event);
    const { passage, fact, validFrom } = lifetime;
    if (!passage || !stillHolds(lifetime, at)) return [];
    return [{ event, passage, fact, validFrom, validTo: null }];
  });

  const room = new Map(Object.entries(QUOTAS));
  const files = new Set<string | undefined>();
  return items
    .sort((a, b) => b.validFrom - a.validFrom || b.event.seq - a.event.seq)
    .filter(({ event, passage }) => {
      const kind = event.type === 'transcript.turn' ? passage.role : event.type;
      const path = textField(event.payload, 'path');
      const left = room.get(kind) ?? 0;
      if (left === 0 || (path && files.has(path)) || !ledger.isIntact(event)) return false;
      room.set(kind, left - 1);
      files.add(path);
      return true;
    });
}

/** The last words, edits and command of the conversation to carry on from, newest first. */
export async function readStoppingPoint(
  log: EventLog,
  ledger: Ledger,
  at: number,
  { branch, conversation, answered }: Whereabouts,
): Promise<Item[]> {
  const table = PassageTable.of(ledger);
  const ends = await log.get(conversationEnds(ledger).map((seq) => table.locate(seq)));
  const ranked = ends
    .flatMap((event) => event ?? [])
    .map(({ seq, payload }) => ({
      seq,
      fit:
        Number(conversation !== undefined && payload.conversation === conversation) * 2 +
        Number(branch !== undefined && payload.git_branch === branch),
    }))
    .sort((a, b) => b.fit - a.fit);
  for (const { seq } of ranked) {
    const items = await lastRecords(log, ledger, seq, at);
    if (items.some(({ passage }) => !answered || passage.role !== 'user')) return items;
  }
  return [];
}
