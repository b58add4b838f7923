import { Command } from 'commander';
import { addBenchmark } from './commands/benchmark.js';
import { addBenchmarkBackends } from './commands/benchmark-backends.js';
import { addBenchmarkCompare } from './commands/benchmark-compare.js';
import { addBlame } from './commands/blame.js';
import { addDashboard } from './commands/dashboard.js';
import { addCapture } from './commands/capture.js';
import { addDiff } from './commands/diff.js';
import { addDoctor } from './commands/doctor.js';
import { addEmbed } from './commands/embed.js';
import { addExport } from './commands/export.js';
import { addForget } from './commands/forget.js';
import { addHooks } from './commands/hook.js';
import { addImport } from './commands/import.js';
import { addInit } from './commands/init.js';
import { addLessons } from './commands/lessons.js';
import { addLog } from './commands/log.js';
import { addNotes } from './commands/notes.js';
import { addPostgres } from './commands/postgres.js';
import { addPacketAnalyzer } from './commands/packet-analyzer.js';
import { addRecall } from './commands/recall.js';
import { addRecord } from './commands/record.js';
import { addRef } from './commands/ref.js';
import { addRepair } from './commands/repair.js';
import { addReproject } from './commands/reproject.js';
import { addServe } from './commands/serve.js';
import { addShow } from './commands/show.js';
import { addPrivate, addSync } from './commands/sync.js';
import { addToken } from './commands/token.js';
import { addHookStatus, addStatus } from './commands/status.js';
import { addUninstall } from './commands/uninstall.js';
import { addVerify } from './commands/verify.js';
import { VERSION } from './version.js';

/** Commands load what is heavy with `import()`, since all of them are registered at every start. */
export function createProgram(typed = ''): Command {
  const program = new Command('zaxy')
    .description("Git for an AI agent's memory.")
    .version(VERSION)
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();

  addInit(program);
  addImport(program);
  addExport(program);
  addSync(program);
  addServe(program);
  addToken(program);
  addDashboard(program);
  addPacketAnalyzer(program);

  const memory = program.command('memory').description('read and write memory');
  addRecall(memory);
  addRecord(memory);
  addLessons(memory);
  addNotes(memory);
  addLog(memory);
  addShow(memory);
  addDiff(memory);
  addBlame(memory);
  addRef(memory);
  addPrivate(memory);
  addForget(memory);
  addStatus(memory);

  addVerify(program);
  addRepair(program);
  addReproject(program);
  addEmbed(program);
  addPostgres(program);
  addDoctor(program);
  addCapture(program);
  addHooks(program);
  addHookStatus(program);
  addUninstall(program);
  addBenchmark(program);
  addBenchmarkCompare(program);
  addBenchmarkBackends(program);

  // Those who know git type `zaxy log`.
  const has = ({ commands }: Command): boolean => commands.some((each) => each.name() === typed);
  if (has(memory) && !has(program))
    program.showSuggestionAfterError(false).showHelpAfterError(`Use \`zaxy memory ${typed}\`.`);
  return program;
}
