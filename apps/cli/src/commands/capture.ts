import { join } from 'node:path';
import type { Memory } from '@zaxy/memory';
import type { WatcherStatus } from '@zaxy/memory/setup';
import type { Command } from 'commander';
import { CLI_FOLDER } from '../cli-folder.js';
import { memoryCommand, withMemory, type CommonFlags } from '../command.js';
import { counted, report } from '../output.js';

export function describeWatcher({ running, pid, recorded, error }: WatcherStatus): string {
  if (!running) return 'The watcher is not running.';
  const failing = error ? ` It is failing: ${error.message} ${error.remediation}` : '';
  return `The watcher is running as process ${pid ?? '?'}, and has recorded ${counted(recorded, 'event')}.${failing}`;
}

export async function startCapture({ settings }: Memory): Promise<WatcherStatus> {
  const { startWatcher } = await import('@zaxy/memory/setup');
  const script = join(CLI_FOLDER, 'bin', 'zaxy.js');
  return startWatcher(settings, [script, 'capture', 'run', '--workspace', settings.root], {
    ...process.env,
    EVENTLOOM_PATH: settings.eventloomPath,
    EVENTLOOM_THREAD: settings.defaultSession(),
  });
}

export function addCapture(program: Command): void {
  const capture = program
    .command('capture')
    .description("manage the watcher, which records this project's agent transcripts");
  const add = (
    name: string,
    description: string,
    action: (memory: Memory, flags: CommonFlags) => Promise<void>,
  ): Command =>
    memoryCommand(capture, name, description)
      .option('--workspace <folder>', "the project's folder (default: the current one)")
      .action((flags: CommonFlags & { workspace?: string }) =>
        withMemory(flags, (memory) => action(memory, flags), { cwd: flags.workspace }),
      );

  add('start', 'start the watcher in the background', async (memory, flags) =>
    report(flags, await startCapture(memory), describeWatcher),
  );
  add('stop', 'stop the watcher', async ({ settings }, flags) => {
    const { stopWatcher } = await import('@zaxy/memory/setup');
    report(flags, { stopped: await stopWatcher(settings) }, ({ stopped }) =>
      stopped ? 'The watcher has stopped.' : 'The watcher was not running.',
    );
  });
  add('status', 'show whether the watcher is running', async ({ settings }, flags) => {
    const { watcherStatus } = await import('@zaxy/memory/setup');
    report(flags, watcherStatus(settings), describeWatcher);
  });
  add('run', 'run the watcher in the foreground', async (memory) => {
    const { watch } = await import('@zaxy/memory/setup');
    await watch(memory);
  });
}
