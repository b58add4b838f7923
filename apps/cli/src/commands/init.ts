import { resolve } from 'node:path';
import { invalidRequest } from '@zaxy/eventloom';
import { HOOK_CLIENTS } from '@zaxy/memory';
import type { GraphStatus, HookClient, Memory } from '@zaxy/memory';
import { CLIENTS, devServerOf, PRESETS, startDevServer } from '@zaxy/memory/internal';
import type { Client, Connected, HookScope, WatcherStatus } from '@zaxy/memory/setup';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { CLI_FOLDER } from '../cli-folder.js';
import { memoryCommand, openMemory, settingsOf, withMemory, type CommonFlags } from '../command.js';
import { report } from '../output.js';
import { describeClone, settleClone, type Cloned } from './adoption.js';
import { describeWatcher, startCapture } from './capture.js';
import { describePast, importPast, offerPast, type Past } from './init-import.js';
import { describeLearned } from './lessons.js';
import { describeGraph } from './status.js';
import { offerShared } from './sync-text.js';
import { describeChanges } from './uninstall.js';

const CLIENT_IDS = CLIENTS.map(({ id }) => id);

interface InitFlags extends CommonFlags {
  domain?: string;
  preset?: string;
  mcpClient?: Client[];
  hookClient?: HookClient[];
  hookScope?: HookScope;
  mcpOutput?: string;
  hookOutput?: string;
  print?: boolean;
  capture?: 'none' | 'start';
  infra?: 'none' | 'check' | 'start';
  import?: boolean;
  adopt?: boolean;
  allowTools?: boolean;
  dryRun?: boolean;
}

interface Initialised extends Connected, Cloned, Past {
  backend: GraphStatus | null;
  watcher: WatcherStatus | null;
  /** How many replicas share memory on `origin`, if this one has never synced. */
  shared_replicas: number;
}

/** Parses a flag that may be repeated, or hold names with commas between them. */
function namesFrom<T extends string>(names: readonly T[]): (value: string, earlier?: T[]) => T[] {
  return (value, earlier = []) => [
    ...earlier,
    ...value.split(',').map((given) => {
      const name = names.find((each) => each === given.trim().replace(/-(?:code|cli)$/, ''));
      if (!name) throw new InvalidArgumentError(`Use one of: ${names.join(', ')}.`);
      return name;
    }),
  ];
}

function describe(result: Initialised, learned: readonly string[]): string[] {
  const { backend, watcher, dry_run: dryRun } = result;
  const titles = CLIENTS.filter(({ id }) => result.clients.includes(id)).map(({ title }) => title);
  return [
    `Session ${result.session_id} ${dryRun ? 'would be' : 'is ready'} in ${result.eventloom_path}.`,
    titles.length > 0 ? `${dryRun ? 'Would connect' : 'Connected'}: ${titles.join(', ')}.` : '',
    ...describeChanges(result.changes, result.workspace, dryRun),
    ...result.entries.map(({ path, text }) => `For ${path}:\n${text.trimEnd()}`),
    backend ? `Backend: ${describeGraph(backend)}` : '',
    ...describePast(result),
    watcher ? describeWatcher(watcher) : '',
    ...describeClone(result, dryRun),
    ...learned,
    'Next:',
    ...result.notes.map((note) => `  ${note}`),
    offerShared(result.shared_replicas),
    ...offerPast(result, watcher !== null),
    result.clients.length > 0 ? '  Start a new conversation, and say "Remember: " and a rule.' : '',
    '  Run `zaxy memory bootstrap` to see what a conversation starts with, and `zaxy doctor` to check the set-up.',
  ].filter(Boolean);
}

async function init(path: string | undefined, flags: InitFlags): Promise<void> {
  const setup = await import('@zaxy/memory/setup');
  if (flags.import === false && flags.capture === 'start')
    throw invalidRequest(
      '--no-import cannot be used with --capture start: the watcher imports past conversations too.',
      'Leave out --no-import.',
    );
  const place =
    path === undefined
      ? { ownRoot: true }
      : { cwd: setup.workspaceAt(path), exactRoot: true, namedFolder: path };
  const session = flags.sessionId ?? (flags.domain && `${setup.toDomain(flags.domain)}-default`);
  const { EVENTLOOM_PATH, EVENTLOOM_THREAD, ...stated } = settingsOf(flags);

  if (flags.infra === 'start') {
    const { settings } = openMemory(flags, place);
    const server = await devServerOf(settings);
    for (const [name, value] of Object.entries(server?.settings ?? {}))
      if (!settings.get(name)) stated[name] = value;
    if (server && !flags.dryRun) startDevServer(server);
  }

  const preset = PRESETS.get(flags.preset ?? '');
  const withPreset = <T>(named: T[] | undefined): (T | HookClient)[] | undefined =>
    preset ? [preset, ...(named ?? [])] : named;
  const settings = { ...stated, EVENTLOOM_THREAD: session, ZAXY_DOMAIN: flags.domain };
  const run = async (memory: Memory): Promise<void> => {
    // Whoever only asks for an import must not have clients added, or their hooks rewritten.
    const onlyImports = flags.import && !flags.hookScope && flags.allowTools === undefined;
    const connected = await setup.connect(memory, {
      keptClients: onlyImports ? await setup.wholeConnections(memory.settings) : undefined,
      cliFolder: CLI_FOLDER,
      mcpClients: withPreset(flags.mcpClient),
      hookClients: withPreset(flags.hookClient),
      hookScope: flags.hookScope,
      mcpOutput: flags.mcpOutput && resolve(flags.mcpOutput),
      hookOutput: flags.hookOutput && resolve(flags.hookOutput),
      printMcp: flags.print,
      allowTools: flags.allowTools,
      settings: stated,
      dryRun: flags.dryRun,
    });
    const replicas = flags.dryRun ? 0 : await (await memory.session()).countUnseenReplicas();
    const cloned = await settleClone(memory, flags);
    const past = await importPast(memory, flags, connected);
    const checks = !flags.dryRun && flags.infra !== 'none';
    const backend = checks ? await (await memory.session()).graphStatus() : null;
    const watcher = flags.capture === 'start' && !flags.dryRun ? await startCapture(memory) : null;
    const learned = flags.json || flags.dryRun ? [] : await describeLearned(await memory.session());
    const result = {
      ...connected,
      ...cloned,
      backend,
      ...past,
      watcher,
      shared_replicas: replicas,
    };
    report(flags, result, () => describe(result, learned));
    if (flags.infra && backend?.error) process.exitCode = 1;
  };
  await withMemory(flags, run, { ...place, settings });
}

export function addInit(program: Command): void {
  const choice = (flag: string, help: string, choices: string[]): Option =>
    new Option(flag, help).choices(choices);
  memoryCommand(program, 'init', "create a project's memory and connect its agents")
    .argument('[path]', "the project's folder (default: the current project)")
    .option('--domain <name>', "name the session <name>-default (default: the folder's name)")
    .addOption(
      choice('--preset <name>', 'the agent to connect (default: all that are found)', [
        ...PRESETS.keys(),
      ]),
    )
    .option(
      '--mcp-client <names>',
      `add the MCP server to these clients: ${CLIENT_IDS.join(', ')}`,
      namesFrom(CLIENT_IDS),
    )
    .option(
      '--mcp-output <file>',
      "write one client's MCP entry to this file instead of its config file",
    )
    .option('--print', 'print the MCP entries instead of writing them')
    .option(
      '--hook-client <names>',
      `install hooks for these clients: ${HOOK_CLIENTS.join(', ')}`,
      namesFrom(HOOK_CLIENTS),
    )
    .option(
      '--hook-output <file>',
      "write one client's hooks to this file instead of its config file",
    )
    .addOption(
      choice(
        '--hook-scope <scope>',
        "install the hooks in your user settings or in the project's local settings",
        ['user', 'local'],
      ),
    )
    .addOption(
      choice('--capture <action>', 'whether to start the watcher that records agent transcripts', [
        'none',
        'start',
      ]),
    )
    .addOption(
      choice('--infra <action>', "whether to check the backend's server, or start one in Docker", [
        'none',
        'check',
        'start',
      ]),
    )
    .option('--allow-tools', 'undo an earlier --no-allow-tools')
    .option(
      '--no-allow-tools',
      'do not let agents call the tools that read or append without asking',
    )
    .option(
      '--import',
      "import this project's past conversations and Claude Code's memory files without asking",
    )
    .option('--no-import', 'do not look for past conversations, memory files or commits')
    .option('--adopt', 'take the rules of a log that came with a git clone as your own')
    .option('--dry-run', 'only show what would change')
    .action(init);
}
