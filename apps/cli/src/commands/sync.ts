import type { Session, Synced, SyncOptions } from '@zaxy/memory';
import { Option, type Command } from 'commander';
import {
  memoryCommand,
  withGlobal,
  withMemory,
  withSession,
  type CommonFlags,
} from '../command.js';
import { confirmed } from '../confirm.js';
import { oneLine, print, report, say, warn } from '../output.js';
import { describeMatters, describeOutgoing, describeStatus } from './sync-text.js';
import { describeSynced, refusals } from './sync-text.js';

interface SyncFlags extends CommonFlags {
  all?: boolean;
  yes?: boolean;
  dryRun?: boolean;
  status?: boolean;
  trust?: string[];
  untrust?: string;
  auto?: 'on' | 'off';
  background?: boolean;
}

/** The command as the user must type it to reach the same memory and remote. */
function commandFor(remote: string | undefined, flags: SyncFlags): string {
  const isPlain = /^[\w./~:@-]+$/.test(remote ?? '') && !/\/\/.*@/.test(remote ?? '');
  const session = flags.global ? '--global' : flags.sessionId && `--session-id ${flags.sessionId}`;
  return ['zaxy sync', remote && (isPlain ? remote : '<remote>'), session]
    .filter(Boolean)
    .join(' ');
}

async function withConsent(
  session: Session,
  options: SyncOptions,
  flags: SyncFlags,
): Promise<Synced> {
  const first = await session.sync(options);
  if (first.status !== 'needs_consent') return first;
  (flags.json ? say : print)(describeOutgoing(first, commandFor(options.remote, flags)).join('\n'));
  if (!(await confirmed('Send?'))) return first;
  // Whoever has come to the remote in the meantime was not among `all`.
  const second = await session.sync({ ...options, trust: [], yes: true });
  const [received, erased] = [first.received + second.received, first.erased + second.erased];
  return {
    ...second,
    received,
    erased,
    retired: [...first.retired, ...second.retired],
    warnings: [...first.warnings, ...second.warnings],
  };
}

async function exchange(
  session: Session,
  remote: string | undefined,
  flags: SyncFlags,
): Promise<void> {
  const { all, yes, trust, status, dryRun } = flags;
  const command = commandFor(remote, flags);
  const result = await withConsent(
    session,
    { remote, all, yes, trust, preview: status ?? dryRun },
    flags,
  );
  report(flags, result, () => {
    if (status) return describeStatus(result, command);
    if (dryRun) return [...describeOutgoing(result, command, Infinity), ...describeMatters(result)];
    return describeSynced(result, command);
  });
  warn(...result.warnings, ...refusals(result));
  if (result.status === 'needs_consent') say('To send, answer y, or add --yes.');
  const hasLost = result.replicas.some(({ trust: its, refused }) => its === 'trusted' && refused);
  if (result.status === 'needs_consent' || (result.status === 'synced' && hasLost))
    process.exitCode = 1;
}

async function setAuto(
  session: Session,
  remote: string | undefined,
  flags: SyncFlags,
): Promise<void> {
  const alsoSyncs = flags.yes ?? flags.trust ?? flags.all;
  if (alsoSyncs !== undefined) await exchange(session, remote, flags);
  const remotes = await session.setAutoSync(flags.auto === 'on', remote);
  if (alsoSyncs !== undefined && flags.json) return;
  report(flags, { remotes }, () =>
    remotes.length === 0
      ? 'Automatic sync is off.'
      : remotes.flatMap(({ remote: address, auto, agreed }) => [
          auto
            ? `Zaxy now syncs with ${address} when a conversation starts and ends. \`zaxy doctor\` shows any failure.`
            : `Automatic sync with ${address} is off.`,
          ...(auto && !agreed
            ? [`It sends nothing until you run \`${commandFor(remote, flags)}\` once and agree.`]
            : []),
        ]),
  );
}

async function run(session: Session, remote: string | undefined, flags: SyncFlags): Promise<void> {
  if (flags.background) return session.syncInBackground();
  if (flags.auto) return setAuto(session, remote, flags);
  if (flags.untrust === undefined) return exchange(session, remote, flags);
  report(
    flags,
    await session.withdrawTrust(flags.untrust),
    ({ replica, author }) =>
      `What came from ${oneLine(author)} (${replica}) is now hidden here, and no more is taken. \`--trust ${replica}\` undoes that.`,
  );
}

export function addSync(program: Command): void {
  const changes = ['trust', 'untrust', 'auto'];
  withGlobal(memoryCommand(program, 'sync', 'share memory with other clones, through a git remote'))
    .argument('[remote]', "a remote's name, a URL or a path (default: origin)")
    .option('--all', 'send conversations too, from now on: for your own machines')
    .option('--no-all', 'undo an earlier --all; what was sent stays')
    .option(
      '--trust <id>',
      'take records from this replica, or with "all", from those there now',
      (id: string, earlier?: string[]) => [...(earlier ?? []), ...id.split(',')],
    )
    .addOption(
      new Option('--untrust <id>', 'hide what came from this replica').conflicts([
        'trust',
        'auto',
        'all',
      ]),
    )
    .addOption(
      new Option('--auto <when>', 'sync when a conversation starts and ends').choices([
        'on',
        'off',
      ]),
    )
    .addOption(
      new Option('--status', 'list the replicas, and what waits in each direction').conflicts(
        changes,
      ),
    )
    .addOption(new Option('--dry-run', 'only show what would be sent').conflicts(changes))
    .option('-y, --yes', 'agree to a first publication without being asked; it trusts nobody')
    .addOption(new Option('--background').hideHelp())
    .action((remote: string | undefined, flags: SyncFlags) =>
      // The flag names one session among the workspace's, and must not pass for its own.
      withMemory({ ...flags, sessionId: undefined }, async (memory) =>
        run(await memory.session(flags.sessionId), remote, flags),
      ),
    );
}

export function addPrivate(memory: Command): void {
  memoryCommand(
    memory,
    'private',
    'keep a fact out of every sync, and take it back if it was shared',
  )
    .argument('<name-or-citation>', "a fact's name, or a citation such as e12#3fa9")
    .option('--entity-type <type>', 'the type of the fact, if several facts have the same name')
    .action((entityName: string, flags: CommonFlags & { entityType?: string }) =>
      withSession(flags, async (session) => {
        const done = await session.markPrivate({ entityName, entityType: flags.entityType });
        report(flags, done, ({ private: fact, was_shared: wasShared }) => [
          `${oneLine(fact.entity_name)} (${fact.citation}) is private, with all its versions.`,
          ...(wasShared
            ? ['It was shared. Run `zaxy sync` to erase it from the remote and the other replicas.']
            : []),
        ]);
        warn(...done.warnings);
      }),
    );
}
