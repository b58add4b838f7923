import { formatTime } from '@zaxy/eventloom';
import { EDITS_IN } from '@zaxy/lessons';
import { holdsAt, toEntity, type Ledger } from '@zaxy/projection';
import { CommitHistory } from '@zaxy/projection/internal';
import { PassageTable } from '@zaxy/retrieval';
import { KINDS } from '@zaxy/retrieval/internal';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { eventsAt } from '../history/entry.js';
import { containing } from '../history/text-match.js';
import { summaryOfTalk, talksOf, type ConversationSummary } from './catalogue.js';
import { pageOf, type PageOptions } from './page.js';
import { toStep, type Step } from './step.js';

export interface Files {
  total: number;
  /** The one that was edited last comes first. */
  files: { path: string; edits: number; edited_at: string }[];
}

/** The edits of a file that answered one request, or else a commit. */
export interface Change {
  at: string;
  conversation: ConversationSummary | null;
  /** The prompt, and the plan that the user approved if there was one. */
  requests: Step[];
  /** What the agent said last before it began. */
  remark: Step | null;
  steps: Step[];
}

export interface FileHistory {
  path: string;
  /** The current facts that name it. */
  facts: Step[];
  total: number;
  /** Newest first. */
  changes: Change[];
}

/** By path. Edits outside any conversation have the code 0. */
function editsOf(ledger: Ledger): Map<string, number[]> {
  const edits = new Map<string, number[]>();
  for (const code of [0, ...[...talksOf(ledger).values()].map((talk) => talk.code)])
    for (const { seq, path } of EDITS_IN.all(ledger.map, code)) {
      if (!edits.has(path)) edits.set(path, []);
      edits.get(path)?.push(seq);
    }
  return edits;
}

export function files(context: SessionContext, options: PageOptions = {}): Promise<Files> {
  const holds = options.text === undefined ? undefined : containing(options.text);
  return context.read((ledger) => {
    const { time } = PassageTable.of(ledger).columns;
    const found = [...editsOf(ledger)]
      .filter(([path]) => !holds || holds(path))
      .map(([path, seqs]) => ({
        path,
        edits: seqs.length,
        last: seqs.reduce((most, seq) => Math.max(most, time[seq] ?? 0), 0),
      }))
      .sort((a, b) => b.last - a.last);
    const page = pageOf(found, options, 50).map(({ last, ...file }) => ({
      ...file,
      edited_at: formatTime(last),
    }));
    return { total: found.length, files: page };
  });
}

async function toChange(
  context: SessionContext,
  ledger: Ledger,
  seqs: readonly number[],
): Promise<Change> {
  const table = PassageTable.of(ledger);
  const [first = 0] = seqs;
  const { kind, time } = table.columns;
  const read = async (some: readonly number[]): Promise<Step[]> =>
    (await eventsAt(context, ledger, some)).flatMap((event) => toStep(ledger, event));
  const exchange = table.exchangeOf[first];
  const before = exchange ? table.stepsOf(exchange).filter((seq) => seq < first) : [];
  const lastOf = (code: number): number[] => before.filter((seq) => kind[seq] === code).slice(-1);
  const talk = talksOf(ledger).get(table.conversationOf[first] ?? 0);
  return {
    at: formatTime(time[first] ?? 0),
    conversation: talk ? await summaryOfTalk(context, ledger, talk) : null,
    requests: await read([
      ...before.filter((seq) => kind[seq] === KINDS.prompt).slice(0, 3),
      ...lastOf(KINDS.plan),
    ]),
    remark: (await read(lastOf(KINDS.assistantTurn)))[0] ?? null,
    steps: await read(seqs),
  };
}

export function fileHistory(
  context: SessionContext,
  path: string,
  options: PageOptions = {},
): Promise<FileHistory> {
  return context.read(async (ledger) => {
    const [table, at] = [PassageTable.of(ledger), presentOf(ledger)];
    const commits = new CommitHistory(ledger, at)
      .touching(path)
      .filter((touch) => touch.path === path);
    const byExchange = new Map<number, number[]>();
    for (const seq of [
      ...(editsOf(ledger).get(path) ?? []),
      ...commits.map((touch) => touch.seq),
    ]) {
      const exchange = table.exchangeOf[seq] ?? 0;
      const key = exchange > 0 ? exchange : -seq;
      if (ledger.untrusted(seq) !== 'hidden')
        byExchange.set(key, [...(byExchange.get(key) ?? []), seq]);
    }
    const timeOf = ([seq = 0]: readonly number[]): number => table.columns.time[seq] ?? 0;
    const groups = [...byExchange.values()].sort((a, b) => timeOf(b) - timeOf(a));
    const changes: Change[] = [];
    for (const seqs of pageOf(groups, options, 30))
      changes.push(await toChange(context, ledger, seqs));
    const concerning = [
      ...ledger.relationsOf(toEntity({ type: 'file', name: path }).id, ['file_edit', 'document']),
    ]
      .filter((relation) => relation.type === 'concerns' && holdsAt(relation, at))
      .filter(({ seq }) => ledger.ending(seq) === null)
      .map(({ seq }) => seq);
    const facts = (await eventsAt(context, ledger, concerning)).flatMap((event) =>
      toStep(ledger, event),
    );
    return {
      path,
      facts: facts.filter(({ kind }) => kind === 'fact'),
      total: groups.length,
      changes,
    };
  });
}
