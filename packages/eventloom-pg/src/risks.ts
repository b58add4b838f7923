import type { Risk, RiskContext } from '@zaxy/eventloom';
import { postgresRisks } from '@zaxy/postgres/internal';

/** What is unsafe in production about `EVENTLOOM_URL`. */
export const risks = (context: RiskContext): Iterable<Risk> =>
  postgresRisks('EVENTLOOM_URL', context);
