import { Memory, type MemoryOptions, type Session } from '@zaxy/memory';
import { BACKEND_NAMES } from '@zaxy/memory/internal';
import { InvalidArgumentError, type Command } from 'commander';
import { warn } from './output.js';

export interface CommonFlags {
  eventloomPath?: string;
  sessionId?: string;
  projectionBackend?: string;
  pggraphDsn?: string;
  neo4jUri?: string;
  neo4jUser?: string;
  neo4jPassword?: string;
  json?: boolean;
  /** Use personal memory. */
  global?: boolean;
}

/** Lets a command work on personal memory, which none of a project's flags applies to. */
export function withGlobal(command: Command): Command {
  const option = command.createOption('--global', 'use your personal memory, from any folder');
  const ofProject = ['eventloomPath', 'sessionId', 'projectionBackend', 'workspaceRoot'];
  return command.addOption(option.conflicts(ofProject));
}

const isUnderMemory = (command: Command | null): boolean =>
  !!command && (command.name() === 'memory' || isUnderMemory(command.parent));

/** Adds a command with the flags that all commands on a session take. */
export function sessionCommand(parent: Command, usage: string, description: string): Command {
  const command = parent
    .command(usage)
    .description(description)
    .optionsGroup('Common options:')
    .option('--eventloom-path <folder>', 'the memory folder (default: the nearest .eventloom)')
    .option('--session-id <id>', "the session to use (default: this project's)")
    .option(
      '--projection-backend <name>',
      `where the graph is stored: ${BACKEND_NAMES.join(', ')} or a package name`,
    )
    .option('--json', 'print JSON');
  return (isUnderMemory(parent) ? withGlobal(command) : command).optionsGroup('Options:');
}

/** The same, for a command that may open a store, and so takes its server's address too. */
export function memoryCommand(parent: Command, usage: string, description: string): Command {
  const command = sessionCommand(parent, usage, description);
  return command
    .addOption(command.createOption('--pggraph-dsn <url>').hideHelp())
    .addOption(command.createOption('--neo4j-uri <uri>').hideHelp())
    .addOption(command.createOption('--neo4j-user <user>').hideHelp())
    .addOption(command.createOption('--neo4j-password <password>').hideHelp());
}

export function wholeNumber(value: string): number {
  if (/^[1-9]\d{0,14}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('It must be a whole number above 0.');
}

export function settingsOf(flags: CommonFlags): Record<string, string | undefined> {
  return {
    EVENTLOOM_PATH: flags.eventloomPath,
    EVENTLOOM_THREAD: flags.sessionId,
    PROJECTION_BACKEND: flags.projectionBackend,
    PGGRAPH_DSN: flags.pggraphDsn,
    NEO4J_URI: flags.neo4jUri,
    NEO4J_USER: flags.neo4jUser,
    NEO4J_PASSWORD: flags.neo4jPassword,
  };
}

export function openMemory(flags: CommonFlags, options: MemoryOptions = {}): Memory {
  return new Memory({
    source: 'cli',
    onNotice: warn,
    personal: flags.global,
    ...options,
    settings: { ...settingsOf(flags), ...options.settings },
  });
}

/** A frozen database must not keep a finished command from ending. */
const CLOSE_GRACE_MS = 300;

export async function withMemory(
  flags: CommonFlags,
  use: (memory: Memory) => Promise<void>,
  options?: MemoryOptions,
): Promise<void> {
  const memory = openMemory(flags, options);
  try {
    await use(memory);
  } finally {
    await Promise.race([
      memory.close(),
      new Promise((resume) => setTimeout(resume, CLOSE_GRACE_MS)),
    ]);
  }
}

export function withSession(
  flags: CommonFlags,
  use: (session: Session, memory: Memory) => Promise<void>,
  options?: MemoryOptions,
): Promise<void> {
  return withMemory(flags, async (memory) => use(await memory.session(), memory), options);
}
