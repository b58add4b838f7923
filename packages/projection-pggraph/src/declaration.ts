import { join } from 'node:path';
import type { Risk, RiskContext } from '@zaxy/eventloom';
import { postgresRisks } from '@zaxy/postgres/internal';
import type { DevServer, StoreDeclaration } from '@zaxy/projection';

export const settings: StoreDeclaration['settings'] = {
  PGGRAPH_DSN: { type: 'url', secret: true, meaning: 'The PostgreSQL database for the graph' },
  PGGRAPH_TRAVERSAL: {
    type: 'text',
    default: 'sql',
    meaning: '`extension` follows relations with the pgGraph extension',
  },
};

export const risks = (context: RiskContext): Iterable<Risk> =>
  postgresRisks('PGGRAPH_DSN', context);

export const devServer: DevServer = {
  composeFile: join(import.meta.dirname, '..', 'compose.yaml'),
  service: 'postgres',
  settings: { PGGRAPH_DSN: 'postgresql://postgres:postgres@localhost:5432/zaxy' },
};
