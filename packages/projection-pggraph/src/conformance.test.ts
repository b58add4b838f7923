import { describeProjectionStore } from '@zaxy/projection/conformance';
import { scratchDatabase } from '@zaxy/tools/postgres';
import { sharedServer } from '@zaxy/tools/servers';
import { describe } from 'vitest';
import { openStore } from '../test/stores.js';

const server = sharedServer('postgres');

describe.skipIf(!server)('recursive SQL', () => {
  describeProjectionStore('PostgreSQL', async () => openStore(await scratchDatabase(server)));
});
