import { tryParseCitation } from '@zaxy/eventloom';
import type { Forgotten, ForgottenEvent, Memory } from '@zaxy/memory';
import { InvalidArgumentError, type Command } from 'commander';
import { memoryCommand, withSession, type CommonFlags } from '../command.js';
import { agreesTo } from '../confirm.js';
import { describeEntry } from '../history-text.js';
import { counted, oneLine, report, warn } from '../output.js';

interface ForgetFlags extends CommonFlags {
  matching?: string;
  conversation?: string;
  since?: string;
  until?: string;
  yes?: boolean;
  dryRun?: boolean;
  actor: string;
}

const MAX_LISTED = 200;

function listed({ events }: Forgotten): string[] {
  const describe = (event: ForgottenEvent): string =>
    `  ${describeEntry({ ...event, timestamp: event.happened_at })}${event.fields ? ` [only ${oneLine(event.fields.join(', '))}]` : ''}`;
  const more = `  and ${counted(events.length - MAX_LISTED, 'more event')}; --dry-run --json lists all`;
  return [
    ...events.slice(0, MAX_LISTED).map(describe),
    ...(events.length > MAX_LISTED ? [more] : []),
  ];
}

function extent({ events, set_aside: torn }: Forgotten): string {
  const copies = events.filter(({ fields }) => fields).length;
  const parts = [
    counted(events.length - copies, 'event'),
    ...(copies > 0 ? [`fields of ${counted(copies, 'other event')}`] : []),
    ...(torn > 0 ? [counted(torn, 'set-aside line')] : []),
  ];
  return parts.join(' and ');
}

const isEmpty = ({ events, set_aside: torn }: Forgotten): boolean => events.length + torn === 0;

function describe(result: Forgotten): string[] {
  if (isEmpty(result)) return ['Nothing to erase.'];
  if (result.status === 'preview')
    return [`This would erase ${extent(result)}:`, ...listed(result)];
  const proofs = result.erasures.map((citation) => `Recorded as ${citation}`);
  return [`Erased ${extent(result)}:`, ...listed(result), ...proofs];
}

const ASKING = {
  describe,
  question: 'This cannot be undone. Erase?',
  declined: 'Nothing was erased.',
};

/** Sessions are apart, but whoever erases a text would want to know. A database's may be anyone's. */
async function warnOfOtherSessions(memory: Memory, own: string, text: string): Promise<void> {
  if (memory.settings.get('EVENTLOOM_URL')) return;
  for (const id of await memory.sessionIds()) {
    const page = id === own ? undefined : await (await memory.session(id)).log({ text, limit: 1 });
    if (page?.entries.length)
      warn(`The session ${id} holds the text too. Run this again with --session-id ${id}.`);
  }
}

/** The second would silently replace the first. */
function once(value: string, earlier: string | undefined): string {
  if (earlier === undefined) return value;
  throw new InvalidArgumentError('Give it once, and run the command again for the next.');
}

export function addForget(memory: Command): void {
  memoryCommand(memory, 'forget', 'permanently erase the content of events, and copies of it')
    .argument('[citations...]', 'the events to erase, such as e12#3fa9')
    .option(
      '--matching <text>',
      'erase every event that contains this text in any field, ignoring case',
      once,
    )
    .option('--conversation <id>', 'erase one whole conversation', once)
    .option(
      '--since <time>',
      'erase what happened at or after this time (UTC without a zone)',
      once,
    )
    .option(
      '--until <time>',
      'erase what happened up to this time; a date includes its whole day',
      once,
    )
    .option('-y, --yes', 'do not ask for confirmation')
    .option('--dry-run', 'only show what would be erased')
    .option('--actor <actor>', 'the name to record the erasure under', 'user')
    .action((citations: string[], flags: ForgetFlags) => {
      const { matching, conversation, since, until, actor, dryRun } = flags;
      const isSearch = (matching ?? conversation ?? since ?? until) !== undefined;
      const sessionId = flags.sessionId ?? tryParseCitation(citations[0] ?? '')?.session;
      const asks = !flags.yes && !dryRun && (isSearch || process.stdin.isTTY);
      return withSession({ ...flags, sessionId }, async (session, opened) => {
        const forget = (preview = false): Promise<Forgotten> =>
          session.forget({ citations, matching, conversation, since, until, actor, preview });
        const preview = asks ? await forget(true) : undefined;
        if (preview && !isEmpty(preview) && !(await agreesTo(flags, preview, ASKING))) return;
        const result = await forget(dryRun);
        report(flags, result, describe);
        warn(...result.warnings);
        if (!result.complete && !dryRun) process.exitCode = 1;
        if (matching !== undefined) await warnOfOtherSessions(opened, session.id, matching);
      });
    });
}
