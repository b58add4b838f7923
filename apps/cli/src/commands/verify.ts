import { ZaxyError } from '@zaxy/eventloom';
import type { SessionVerification } from '@zaxy/memory';
import type { Command } from 'commander';
import { memoryCommand, withGlobal, withMemory, type CommonFlags } from '../command.js';
import { flagsForLog } from '../log-file.js';
import { counted, oneLine, report } from '../output.js';

function describe(result: SessionVerification): string[] {
  const { session_id: id, broken_at_seq: seq, broken_reason: reason } = result;
  return [
    result.ok
      ? `${id}: ok, ${counted(result.total_events, 'event')}`
      : `${id}: BROKEN${seq === null ? '' : ` at event ${seq}`}: ${reason ?? ''}`,
    ...result.conflicted_copies.map((path) => `  conflicted copy: ${oneLine(path)}`),
    ...(result.forked
      ? [`  Run \`zaxy repair --session-id ${id}\` to rejoin the forked log.`]
      : []),
    ...result.erasures.map(
      (erasure) =>
        `  event ${erasure.seq} (${oneLine(erasure.timestamp)}, ${oneLine(erasure.actor)}) erased from ${erasure.erased_seqs.join(', ')}`,
    ),
    ...(result.torn_tail
      ? [
          '  an interrupted write left an incomplete (torn) last line; the next write moves it to a separate file',
        ]
      : []),
    ...result.set_aside.map((path) => `  an incomplete (torn) line was set aside in ${path}`),
  ];
}

/** One verdict in the shape of a single session's, with each session's beside it. */
function combined(sessions: SessionVerification[]): object {
  const broken = sessions.find(({ ok }) => !ok);
  return {
    ok: !broken,
    total_events: sessions.reduce((sum, session) => sum + session.total_events, 0),
    broken_at_seq: broken?.broken_at_seq ?? null,
    broken_reason: broken?.broken_reason ?? null,
    forked: sessions.some(({ forked }) => forked),
    erasures: sessions.flatMap(({ erasures, session_id }) =>
      erasures.map((erasure) => ({ session_id, ...erasure })),
    ),
    sessions,
  };
}

export function addVerify(program: Command): void {
  withGlobal(
    memoryCommand(
      program,
      'verify',
      "check the log's hash chain for changed or missing events (default: all sessions)",
    ),
  )
    .argument('[log]', "a session's .jsonl file, to check only that one")
    .action((path: string | undefined, given: CommonFlags) => {
      const flags = flagsForLog(path, given);
      return withMemory(flags, async (memory) => {
        const ids = (await memory.sessionIds()).filter((id) => id === (flags.sessionId ?? id));
        if (ids.length === 0) {
          const message = `${memory.settings.eventloomPath} has no log${flags.sessionId ? ` ${flags.sessionId}` : ''}.`;
          throw new ZaxyError('not_found', message, {
            remediation: '`zaxy memory status` lists the sessions.',
          });
        }
        const sessions: SessionVerification[] = [];
        for (const id of ids) sessions.push(await (await memory.session(id)).verify());
        report(flags, combined(sessions), () => sessions.flatMap(describe));
        if (sessions.some(({ ok }) => !ok)) process.exitCode = 1;
      });
    });
}
