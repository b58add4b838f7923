import type { Blame, Checkout, GraphStatus, Lessons, LogPage, Memory } from '@zaxy/memory';
import type { Neighbourhood, RecentFacts, Session, SessionStatus } from '@zaxy/memory';
import type { SessionVerification, Shown, Usage } from '@zaxy/memory';
import type { Activity, Beliefs, Conversations, FileHistory } from '@zaxy/memory/internal';
import type { Files, Place, Timeline, Transcript } from '@zaxy/memory/internal';
import type { Chain } from '../health/chain-watch.js';
import type { HealthReport } from '../health/report.js';
import type { Query } from './query.js';

export interface Overview {
  workspace: string;
  /** The page shows it as `~`, which keeps a user's name out of screenshots. */
  home: string;
  domain: string;
  read_only: true;
  session: SessionStatus;
  /** The session in view is among them even before its first event. */
  session_ids: string[];
  /** The one that is shown when the address names none. */
  default_session_id: string;
  /** What a `zaxy` command needs, in the workspace, to reach the session in view. */
  command_flags: string;
}

/** What `GET /api/<name>` returns. */
export interface Answers {
  overview: Overview;
  sessions: { sessions: SessionStatus[] };
  backend: GraphStatus;
  usage: Usage;
  verify: SessionVerification;
  chain: Chain;
  health: HealthReport;
  log: LogPage;
  show: Shown;
  blame: Blame;
  facts: RecentFacts;
  neighbourhood: Neighbourhood;
  checkout: Checkout & { factor_signals: readonly string[] };
  questions: { questions: string[] };
  beliefs: Beliefs;
  lessons: Lessons;
  briefing: { text: string; tokens: number };
  activity: Activity;
  conversations: Conversations;
  conversation: Transcript;
  place: { place: Place | null };
  files: Files;
  file: FileHistory;
  timeline: Timeline;
}

export type Routes = {
  [Name in keyof Answers]: (
    session: Session,
    query: Query,
    memory: Memory,
  ) => Promise<Answers[Name]>;
};
