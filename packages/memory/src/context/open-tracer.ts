import { toZaxyError } from '@zaxy/eventloom';
import type { Tracer } from '@zaxy/retrieval';
import { isOn, loadIfInstalled, loadOptional, type Settings } from '@zaxy/workspace';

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
