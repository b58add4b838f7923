import type { Ledger } from '@zaxy/projection';
import type { Hit } from '@zaxy/retrieval';
import { currentBranch } from '@zaxy/workspace';
import { presentOf } from '../base/present.js';
import type { SessionContext } from '../context/context.js';
import { readStoppingPoint } from './stopping-point.js';

/** Such a question names no subject, so no search by words can answer it. */
const ASKS_WHERE_WE_STOPPED =
  /^(?:where (?:did|had) (?:we|I|you) (?:stop|leave off|get to)|where (?:were we|was I)|what (?:did (?:we|I|you) (?:do|work on)|(?:were|was) (?:we|I|you) (?:doing|working on)))(?: last(?: time)?| in the (?:last|previous) (?:session|conversation))? ?\??$/i;

/** The end of the last conversation, for a question such as "Where did we stop?". Else nothing. */
export async function whereWeStopped(
  { log, services }: SessionContext,
  ledger: Ledger,
  query: string,
): Promise<Hit[]> {
  if (!ASKS_WHERE_WE_STOPPED.test(query.trim())) return [];
  const { repository } = services.settings;
  const branch = repository && currentBranch(repository);
  const items = await readStoppingPoint(log, ledger, presentOf(ledger), { branch, answered: true });
  const rating = { score: 1, support: 1, signals: { stoppingPoint: 1 } };
  return items.map((item) => ({ ...item, ...rating, lanes: ['verbatim'] }));
}
