import { traced, type Describe, type SpanAttributes } from '@zaxy/retrieval';
import type { TimeArgument } from '../base/arguments.js';
import type { SessionContext } from './context.js';

/** The tracer hashes `query`, unless the user has opted in. */
export function questionAttributes(
  query: string,
  { asOf }: { asOf?: TimeArgument } = {},
): SpanAttributes {
  return { query, temporal_filter: asOf instanceof Date ? asOf.toJSON() : asOf };
}

/** Runs one of a session's calls as a span. */
export function tracedCall<T>(
  { id, services }: SessionContext,
  name: string,
  run: () => T,
  describe: Describe<T>,
): T {
  return traced(services.tracer, name, run, (result) => ({ session_id: id, ...describe(result) }));
}
