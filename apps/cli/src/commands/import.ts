import { sessionOfBundle, type FileReport, type ImportReport } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, openMemory, withSession, type CommonFlags } from '../command.js';
import { counted, progress, report, say, warn } from '../output.js';

export function sayProblems({ path, problems, problem_count: count }: FileReport): void {
  for (const { line, reason } of problems)
    say(`${path}${line > 0 ? `: line ${line}` : ''}: ${reason}`);
  if (count > problems.length)
    say(`${path}: and ${counted(count - problems.length, 'more problem')}`);
}

function summary({ imported, skipped, files, session_id: session }: ImportReport): string {
  const read = files.filter(({ format }) => format !== null).length;
  const known = skipped > 0 ? `; ${skipped.toLocaleString('en-US')} already there` : '';
  return `Imported ${counted(imported, 'event')} from ${counted(read, 'file')} into ${session}${known}.`;
}

/** A bundle goes back into the session that it came from, so that its citations still resolve. */
function withBundleSession([first = '']: string[], flags: CommonFlags): CommonFlags {
  const isStated = [flags.sessionId, process.env.EVENTLOOM_THREAD, process.env.ZAXY_NAMESPACE].some(
    Boolean,
  );
  return isStated ? flags : { ...flags, sessionId: sessionOfBundle(first) };
}

export function addImport(program: Command): void {
  memoryCommand(
    program,
    'import',
    'import transcripts, chats and documents; a second run adds only what is new',
  )
    .argument('<paths...>', 'files or folders')
    .action((paths: string[], flags: CommonFlags) =>
      withSession(withBundleSession(paths, flags), async (session) => {
        const result = await session.import(paths, { onProgress: progress('Importing') });
        result.files.forEach(sayProblems);
        warn(...result.warnings);
        report(flags, result, summary);
        const own = openMemory(flags, { onNotice: undefined }).settings.defaultSession();
        if (own !== session.id)
          say(
            `This project uses the session ${own}. Add --session-id ${session.id} to a command, or switch with \`zaxy init --session-id ${session.id}\`.`,
          );
        const gaveNothing = result.imported + result.skipped === 0;
        const tried = result.files.filter((file) => file.format !== null || file.problem_count > 0);
        if (tried.length === 0) say('Found no file in a format that Zaxy can import.');
        if (gaveNothing && tried.every(({ problem_count: count }) => count > 0))
          process.exitCode = 1;
      }),
    );
}
