import { postgresAccessRisks, postgresInUse } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import type { Check } from './check.js';

const postgresCheck: Check = {
  name: 'postgres',
  async run({ services }) {
    const risks = await postgresAccessRisks(services.settings);
    if (risks.length === 0)
      return { status: 'ok', message: "Zaxy's tables are closed to the visitors of a data API." };
    return {
      status: risks.some(({ status }) => status === 'error') ? 'error' : 'warning',
      message: risks.map(({ message }) => message).join(' '),
      fix: [...new Set(risks.map(({ fix }) => fix))].join(' '),
    };
  },
};

export const postgresChecks = ({ services }: SessionContext): Check[] =>
  postgresInUse(services.settings).length > 0 ? [postgresCheck] : [];
