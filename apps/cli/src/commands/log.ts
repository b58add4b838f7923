import type { LogOptions, Session } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, wholeNumber, withSession, type CommonFlags } from '../command.js';
import { describeEntry } from '../history-text.js';
import { stopSignal } from '../listening.js';
import { print, report, say } from '../output.js';

interface LogFlags extends CommonFlags, LogOptions {
  follow?: boolean;
}

/** Oldest first, as `tail -f` does. JSON comes as one entry a line, since there is no end. */
async function followLog(session: Session, flags: LogFlags): Promise<void> {
  const line = flags.json ? JSON.stringify : describeEntry;
  const { entries, head_seq: afterSeq } = await session.log(flags);
  for (const entry of entries.reverse()) print(line(entry));
  const stop = new AbortController();
  void stopSignal().then(() => stop.abort());
  for await (const entry of session.follow({ ...flags, afterSeq, signal: stop.signal }))
    print(line(entry));
}

export function addLog(memory: Command): void {
  memoryCommand(memory, 'log', 'list the newest events')
    .option('-n, --limit <n>', 'how many events to show (default: 20)', wholeNumber)
    .option(
      '--type <type>',
      'only this type, or a family such as "task"; may be repeated',
      (value, earlier: string[] | undefined) => [...(earlier ?? []), ...value.split(',')],
    )
    .option('--actor <actor>', 'only what this actor recorded')
    .option('--since <time>', 'only events recorded at or after this time')
    .option('--until <time>', 'only events recorded at or before this time')
    .option('--text <text>', 'only events that contain this text, ignoring case')
    .option('--before-seq <n>', 'only events before this event number', wholeNumber)
    .option('-f, --follow', 'keep printing events as they arrive')
    .action((flags: LogFlags) =>
      withSession(flags, async (session) => {
        if (flags.follow) return followLog(session, flags);
        const page = await session.log(flags);
        report(flags, page, ({ entries }) => entries.map(describeEntry));
        if (page.entries.length === 0 && !flags.json)
          say(page.head_seq > 0 ? 'No event matches.' : `The session ${session.id} has no events.`);
      }),
    );
}
