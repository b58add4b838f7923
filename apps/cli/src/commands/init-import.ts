// What `init` does about the history that a project already has.
import type { Memory, Session } from '@zaxy/memory';
import type { Connected } from '@zaxy/memory/setup';
import { counted, progress } from '../output.js';
import { sayProblems } from './import.js';

interface PastFlags {
  json?: boolean;
  import?: boolean;
  dryRun?: boolean;
  capture?: string;
}

interface Taken {
  found: number;
  /** In events. Null when they were not read. */
  imported: number | null;
}

export interface Past {
  transcripts: Taken;
  /** How many of those had never been read, and why a client's history could not be looked at. */
  unread: { transcripts: number; problems: string[] };
  /** Claude Code's memory files. `found` counts the new and the edited. */
  agent_notes: Taken & { retired: number };
  /** `found` counts those that the log lacked. */
  commits: Taken;
}

const NONE: Taken = { found: 0, imported: null };

async function agreesToImport(what: string, flags: PastFlags): Promise<boolean> {
  const { json, dryRun, import: isStated } = flags;
  if (json || dryRun || isStated || !process.stdin.isTTY || !process.stderr.isTTY) return false;
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `Import this project's ${what}? [Y/n] `;
  const closed = new Promise<string>((settle) => terminal.once('close', () => settle('n')));
  const answer = await Promise.race([closed, terminal.question(question)]);
  terminal.close();
  return /^(?:y|yes|)$/i.test(answer.trim());
}

const notesInWords = (count: number): string => counted(count, 'Claude Code memory file');

/** Empty when there is neither. */
function inWords(conversations: number, notes: number): string {
  return [
    conversations > 0 ? counted(conversations, 'past conversation') : [],
    notes > 0 ? notesInWords(notes) : [],
  ]
    .flat()
    .join(' and ');
}

async function importTranscripts(
  session: Session,
  transcripts: Parameters<Session['followTranscripts']>[0],
): Promise<number> {
  const onProgress = progress('Importing');
  let imported = 0;
  for (const [index, transcript] of transcripts.entries()) {
    const [file] = await session.followTranscripts([transcript]);
    if (file) sayProblems(file);
    imported += file?.imported ?? 0;
    onProgress(index + 1, transcripts.length);
  }
  return imported;
}

async function importFromAgents(
  memory: Memory,
  flags: PastFlags,
  { created, clients }: Connected,
): Promise<Omit<Past, 'commits'>> {
  const { TranscriptFinder } = await import('@zaxy/memory/setup');
  const finder = new TranscriptFinder(memory.settings);
  const transcripts = await finder.changed();
  const problems = [...finder.faults]
    .filter(([client]) => flags.import ?? (created && clients.includes(client)))
    .map(([, { message, remediation }]) => `${message} ${remediation}`);
  const unread = {
    transcripts: transcripts.filter((each) => finder.isUnread(each)).length,
    problems,
  };
  const session = await memory.session();
  const [found, notes] = [transcripts.length, await session.countAgentNotes()];
  // A watcher reads the transcripts anyway.
  const offer = inWords(flags.capture === 'start' ? 0 : unread.transcripts, notes);
  const isWanted = flags.import ?? (offer !== '' && (await agreesToImport(offer, flags)));
  if (flags.dryRun || !isWanted)
    return {
      transcripts: { ...NONE, found },
      unread,
      agent_notes: { ...NONE, found: notes, retired: 0 },
    };
  const imported = await importTranscripts(session, transcripts);
  const result = await session.importAgentNotes();
  result.files.forEach(sayProblems);
  return {
    transcripts: { found, imported },
    unread,
    agent_notes: { found: notes, imported: result.imported, retired: result.retired.length },
  };
}

/** `--import` does not take them: a script that has it must not come to read a million commits. */
async function offerCommits(memory: Memory, flags: PastFlags): Promise<Taken> {
  const session = await memory.session();
  const found = await session.countNewCommits();
  if (found === 0 || !(await agreesToImport(counted(found, 'commit'), flags)))
    return { ...NONE, found };
  const result = await session.import([], { git: true, onProgress: progress('Importing') });
  result.files.forEach(sayProblems);
  return { found, imported: result.imported };
}

export async function importPast(
  memory: Memory,
  flags: PastFlags,
  connected: Connected,
): Promise<Past> {
  if (flags.import === false)
    return {
      transcripts: NONE,
      unread: { transcripts: 0, problems: [] },
      agent_notes: { ...NONE, retired: 0 },
      commits: NONE,
    };
  return {
    ...(await importFromAgents(memory, flags, connected)),
    commits: await offerCommits(memory, flags),
  };
}

/** What was imported. */
export function describePast({ transcripts, agent_notes: notes, commits }: Past): string[] {
  const past = counted(transcripts.found, 'past conversation');
  return [
    transcripts.imported !== null &&
      (transcripts.found > 0 || notes.found === 0) &&
      `Imported ${counted(transcripts.imported, 'event')} from ${past}.`,
    notes.imported !== null &&
      notes.found > 0 &&
      `Imported ${counted(notes.imported, 'event')} from ${notesInWords(notes.found)}.`,
    notes.retired > 0 && `Retired ${notesInWords(notes.retired)}, deleted or emptied.`,
    commits.imported !== null && `Imported ${counted(commits.imported, 'commit')}.`,
  ].filter((line) => line !== false);
}

/** The steps that would import the rest. */
export function offerPast(past: Past, isWatched: boolean): string[] {
  const left = ({ found, imported }: Taken): number => (imported === null ? found : 0);
  const conversations = left({ ...past.transcripts, found: past.unread.transcripts });
  const fromAgents = inWords(isWatched ? 0 : conversations, left(past.agent_notes));
  return [
    fromAgents !== '' && `  Import ${fromAgents}: zaxy init --import`,
    ...past.unread.problems.map((reason) => `  ${reason}`),
    left(past.commits) > 0 &&
      `  Import ${counted(past.commits.found, 'commit')}: zaxy import --git`,
  ].filter((line) => line !== false);
}
