import { homedir } from 'node:os';
import { invalidRequest } from '@zaxy/eventloom';
import type { Usage } from '@zaxy/memory';
import type { Blame, Checkout, GraphStatus, LogPage, Memory, Neighbourhood } from '@zaxy/memory';
import type { RecentFact, Session, SessionStatus, SessionVerification, Shown } from '@zaxy/memory';
import { FACTOR_SIGNALS } from '@zaxy/memory/internal';

export interface Overview {
  workspace: string;
  /** The page shows it as `~`, which keeps a user's name out of screenshots. */
  home: string;
  domain: string;
  read_only: true;
  session: SessionStatus;
  /** The session in view is among them even before its first event. */
  session_ids: string[];
}

/** What `GET /api/<name>` returns. */
export interface Answers {
  overview: Overview;
  sessions: { sessions: SessionStatus[] };
  backend: GraphStatus;
  usage: Usage;
  verify: SessionVerification;
  log: LogPage;
  show: Shown;
  blame: Blame;
  facts: { facts: RecentFact[] };
  neighbourhood: Neighbourhood;
  checkout: Checkout & { factor_signals: readonly string[] };
}

const MAX_PAGE = 1000;

class Query {
  constructor(private readonly values: URLSearchParams) {}

  text(name: string): string | undefined {
    const value = this.values.get(name);
    return value?.trim() ? value : undefined;
  }

  required(name: string): string {
    const value = this.text(name);
    if (value !== undefined) return value;
    throw invalidRequest(`${name} is missing.`, `Add ${name} to the address.`);
  }

  count(name: string, most = Number.MAX_SAFE_INTEGER): number | undefined {
    const value = this.text(name);
    if (value === undefined) return undefined;
    if (/^\d+$/.test(value) && Number(value) <= most) return Number(value);
    throw invalidRequest(`${name} must be a whole number up to ${most}.`, `Correct ${name}.`);
  }
}

/** The page asks this every two seconds, so it opens neither the backend nor other sessions. */
async function overview(session: Session, _: Query, memory: Memory): Promise<Overview> {
  return {
    workspace: memory.settings.root,
    home: homedir(),
    domain: memory.settings.domain,
    read_only: true,
    session: await session.status(),
    session_ids: [...new Set([...(await memory.sessionIds()), session.id])],
  };
}

async function sessions(_: Session, __: Query, memory: Memory): Promise<Answers['sessions']> {
  const all: SessionStatus[] = [];
  for (const id of await memory.sessionIds()) all.push(await (await memory.session(id)).status());
  return { sessions: all };
}

type Route<T> = (session: Session, query: Query, memory: Memory) => Promise<T>;

const ROUTES: { [Name in keyof Answers]: Route<Answers[Name]> } = {
  overview,
  sessions,
  backend: (session) => session.graphStatus(),
  usage: (session) => session.usage(),
  verify: (session) => session.verify(),
  log: (session, query) =>
    session.log({
      text: query.text('text'),
      type: query.text('type')?.split(','),
      actor: query.text('actor'),
      beforeSeq: query.count('before_seq'),
      afterSeq: query.count('after_seq'),
      limit: query.count('limit', MAX_PAGE),
    }),
  show: (session, query) => session.show(query.required('citation')),
  blame: (session, query) => session.blame(query.required('name')),
  facts: (session, query) =>
    session.recentFacts({ text: query.text('text'), limit: query.count('limit') }),
  neighbourhood: (session, query) =>
    session.neighbourhood({ citation: query.text('citation'), entityId: query.text('entity_id') }),
  checkout: async (session, query) => ({
    ...(await session.checkout(query.required('query'), {
      maxTokens: query.count('max_tokens'),
      asOf: query.text('as_of'),
      detail: true,
    })),
    factor_signals: FACTOR_SIGNALS,
  }),
};

/** Undefined when no route has the name. */
export async function answer(
  memory: Memory,
  name: string,
  values: URLSearchParams,
): Promise<Answers[keyof Answers] | undefined> {
  if (!Object.hasOwn(ROUTES, name)) return undefined;
  const query = new Query(values);
  const session = await memory.session(query.text('session_id'));
  return ROUTES[name as keyof Answers](session, query, memory);
}
