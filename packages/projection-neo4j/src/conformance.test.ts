import { describeProjectionStore } from '@zaxy/projection/conformance';
import { sharedServer } from '@zaxy/tools/servers';
import { describe } from 'vitest';
import { storeFor } from '../test/server.js';

const server = sharedServer('neo4j');

describe.skipIf(!server)('on a real server', () => {
  describeProjectionStore('Neo4j', () => storeFor(server));
});
