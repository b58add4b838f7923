import { toZaxyError } from '@zaxy/eventloom';
import { traced, type Describe, type SpanAttributes, type Tracer } from '@zaxy/retrieval';
import type { SessionContext } from './context.js';
import { loadIfInstalled, loadOptional } from './optional.js';
import type { Settings } from './settings/settings.js';
import { isOn } from './settings/switch.js';
import type { FindOptions } from './verbs/find.js';

export interface OpenTracer extends Tracer {
  close(): Promise<void>;
}

interface TracingModule {
  createTracer: (options: {
    setting: Settings['get'];
    onNotice: (message: string) => void;
  }) => OpenTracer | undefined;
}

const PACKAGE = '@zaxy/tracing';

async function loadIfWanted({ get }: Settings): Promise<TracingModule | undefined> {
  if (isOn(get('PATHLIGHT_ENABLED'))) return loadOptional(PACKAGE, 'PATHLIGHT_ENABLED');
  // These are often set for other programs, so alone they do not ask for the package.
  const endpoint = get('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT') ?? get('OTEL_EXPORTER_OTLP_ENDPOINT');
  return (endpoint ?? get('OTEL_TRACES_EXPORTER')) ? loadIfInstalled(PACKAGE) : undefined;
}

/** Undefined when tracing is off. No call fails because tracing does. */
export async function openTracer(
  settings: Settings,
  onNotice: (message: string) => void,
): Promise<OpenTracer | undefined> {
  try {
    return (await loadIfWanted(settings))?.createTracer({ setting: settings.get, onNotice });
  } catch (error) {
    const { message, remediation } = toZaxyError(error);
    onNotice(`Tracing is off. ${message} ${remediation}`);
    return undefined;
  }
}

/** The tracer hashes `query`, unless the user has opted in. */
export function questionAttributes(query: string, { asOf }: FindOptions = {}): SpanAttributes {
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
