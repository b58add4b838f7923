import { homedir } from 'node:os';
import type { Memory, Session, SessionStatus } from '@zaxy/memory';
import { watchOf } from '../health/chain-watch.js';
import { commandFlags } from '../health/commands.js';
import { healthReport } from '../health/report.js';
import type { Overview, Routes } from './answers.js';
import type { Query } from './query.js';

/** The page asks this every two seconds, so it opens neither the backend nor other sessions. */
async function overview(session: Session, _: Query, memory: Memory): Promise<Overview> {
  return {
    workspace: memory.settings.root,
    home: homedir(),
    domain: memory.settings.domain,
    read_only: true,
    session: await session.status(),
    session_ids: [...new Set([...(await memory.sessionIds()), session.id])],
    default_session_id: (await memory.session()).id,
    command_flags: commandFlags(memory, session.id),
  };
}

async function sessions(
  _: Session,
  __: Query,
  memory: Memory,
): Promise<{ sessions: SessionStatus[] }> {
  const all: SessionStatus[] = [];
  for (const id of await memory.sessionIds()) all.push(await (await memory.session(id)).status());
  return { sessions: all };
}

export const STATE_ROUTES = {
  overview,
  sessions,
  backend: (session) => session.graphStatus(),
  usage: (session) => session.usage(),
  verify: (session, _, memory) => watchOf(memory, session.id).verify(session),
  chain: (session, _, memory) => watchOf(memory, session.id).follow(session),
  health: (session, _, memory) => healthReport(memory, session),
} satisfies Partial<Routes>;
