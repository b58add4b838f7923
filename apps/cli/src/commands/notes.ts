import { invalidRequest, PERSONAL } from '@zaxy/eventloom';
import type { FoundNote, ListedNote, NoteWritten } from '@zaxy/memory';
import { withPrefix } from '@zaxy/memory/internal';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withMemory, withSession } from '../command.js';
import type { CommonFlags } from '../command.js';
import { originMark, shortened } from '../history-text.js';
import { readStdin } from '../input.js';
import { counted, oneLine, report, say, warn } from '../output.js';

interface NoteFlags extends CommonFlags {
  title?: string;
  limit?: number;
  full?: boolean;
  private?: boolean;
}

function noteCommand(memory: Command, usage: string, description: string): Command {
  return memoryCommand(memory, usage, description)
    .option('--namespace <name>', 'the same as --session-id')
    .on('option:namespace', function (this: Command, name: string) {
      this.setOptionValue('sessionId', name);
    });
}

async function bodyOf(stated: string | undefined): Promise<string> {
  if (stated !== undefined && stated !== '-') return stated;
  if (stated === '-' || !process.stdin.isTTY) return (await readStdin()).replace(/\r?\n$/, '');
  throw invalidRequest('The note has no body.', 'Give it after the key, or on standard input.');
}

function reportWrite(flags: NoteFlags, written: NoteWritten): void {
  warn(...(written.warnings ?? []));
  if (written.masked) warn(`A secret was masked in ${written.masked.join(', ')}.`);
  report(
    flags,
    withPrefix(written, flags.global ? PERSONAL : undefined),
    ({ status, key, citation }) => `${status} ${key}  ${citation}`,
  );
}

const heading = ({ key, title, updated_at: updated, ...marks }: ListedNote): string =>
  `${originMark(marks)}${key}${title ? `  ${oneLine(title)}` : ''}  (${updated.slice(0, 10)})`;
const indented = (text: string): string =>
  text.replace(/\r?\n|^/g, (end) => `${end && '\n'}      `);
const found = (note: FoundNote): string =>
  `${note.score.toFixed(2)}  ${heading(note)}\n${indented(note.body ?? note.snippet)}`;

export function addNotes(memory: Command): void {
  noteCommand(memory, 'add', 'save a note under a key')
    .argument('<key>', 'a short name, such as deploy/staging')
    .argument('[body]', "the note's text (default: read from standard input)")
    .option('--title <text>', "the note's title")
    .option('--private', 'keep it, and its later versions, out of every sync')
    .action(async (key: string, stated: string | undefined, flags: NoteFlags) => {
      const body = await bodyOf(stated);
      await withSession(flags, async ({ notes }) =>
        reportWrite(
          flags,
          await notes.add({ key, body, title: flags.title, private: flags.private }),
        ),
      );
    });

  noteCommand(memory, 'search <query...>', 'search the notes')
    .option('-n, --limit <n>', 'the most notes to show (default: 10)', wholeNumber)
    .option('--full', 'show whole bodies')
    .action((words: string[], flags: NoteFlags) =>
      withSession(flags, async ({ notes }) => {
        const result = await notes.search(words.join(' '), flags);
        warn(...result.warnings);
        report(flags, result, ({ results }) => results.map(found));
        if (result.results.length === 0 && !flags.json) say('No note matches.');
      }),
    );

  noteCommand(memory, 'get <key>', "print a note's body").action((key: string, flags: NoteFlags) =>
    withSession(flags, async ({ notes }) => {
      const note = await notes.get(key);
      if (note.untrusted) warn('This note came with the clone, and is not yours.');
      for (const { origin, body, citation } of note.conflicts_with ?? [])
        warn(
          `This note is in conflict with ${origin ? `${origin.author}'s` : 'your'} version (${shortened(citation)}): ${oneLine(body)}. Add the note again to settle that.`,
        );
      report(flags, note, ({ body }) => body.replaceAll('\r\n', '\n'));
    }),
  );

  noteCommand(memory, 'ls', 'list the notes, latest first')
    .option('-n, --limit <n>', 'the most notes to show (default: 50)', wholeNumber)
    .action((flags: NoteFlags) =>
      withSession(flags, async ({ notes }) => {
        const list = await notes.list(flags.limit);
        warn(...list.warnings);
        report(flags, list, () => list.notes.map(heading));
        if (flags.json) return;
        if (list.total === 0) say(`${list.namespace} has no notes.`);
        if (list.total > list.notes.length) say(`Add -n ${list.total} to see them all.`);
      }),
    );

  noteCommand(memory, 'rm <key>', 'remove a note; its history stays in the log').action(
    (key: string, flags: NoteFlags) =>
      withSession(flags, async ({ notes }) => reportWrite(flags, await notes.remove(key))),
  );

  memoryCommand(memory, 'namespaces', 'list the namespaces and count their notes').action(
    (flags: NoteFlags) =>
      withMemory(flags, async (opened) => {
        const namespaces = [];
        for (const namespace of await opened.sessionIds())
          namespaces.push({
            namespace,
            notes: await (await opened.session(namespace)).notes.count(),
          });
        report(flags, { namespaces }, (all) =>
          all.namespaces.map(({ namespace, notes }) => `${namespace}  ${counted(notes, 'note')}`),
        );
      }),
  );
}
