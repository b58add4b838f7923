import { AsyncLocalStorage } from 'node:async_hooks';
import { ROOT_CONTEXT, SpanStatusCode, trace, type Context } from '@opentelemetry/api';
import { parseKeyPairsIntoRecord } from '@opentelemetry/core';
import { resourceFromAttributes, type Resource } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { maskSecrets, sha256, toZaxyError } from '@zaxy/eventloom';
import type { Describe, SpanAttributes, Tracer } from '@zaxy/retrieval';
import { isOn, readDestinations, type SettingReader } from './destinations.js';
import { Exporter } from './exporter.js';

export interface TracerOptions {
  setting: SettingReader;
  /** Told when a collector stops taking spans. */
  onNotice: (message: string) => void;
}

export interface ExportingTracer extends Tracer {
  /** Sends the last spans, and gives up on a collector that does not answer at once. */
  close(): Promise<void>;
}

const CLOSE_MS = 250;
const MAX_ATTRIBUTE_LENGTH = 4096;

function resourceOf(setting: SettingReader): Resource {
  const stated = parseKeyPairsIntoRecord(setting('OTEL_RESOURCE_ATTRIBUTES'));
  const project = setting('PATHLIGHT_PROJECT_ID');
  return resourceFromAttributes({
    ...stated,
    ...(project ? { 'pathlight.project_id': project } : {}),
    'service.name': setting('OTEL_SERVICE_NAME') ?? stated['service.name'] ?? 'zaxy-memory',
  });
}

function exportable({ query, ...rest }: SpanAttributes, showsQueries: boolean): SpanAttributes {
  const asked = typeof query === 'string' && {
    query_hash: sha256(query),
    query: showsQueries ? query : undefined,
  };
  return Object.fromEntries(
    Object.entries({ ...rest, ...asked }).map(([name, value]) => [
      name,
      typeof value === 'string' ? maskSecrets(value.slice(0, MAX_ATTRIBUTE_LENGTH)) : value,
    ]),
  );
}

/** Undefined when no collector is set. It leaves the program's own OpenTelemetry set-up alone. */
export function createTracer({ setting, onNotice }: TracerOptions): ExportingTracer | undefined {
  const destinations = readDestinations(setting);
  if (destinations.length === 0) return undefined;
  const abandon = new AbortController();
  const processors = destinations.map(
    (destination) =>
      new BatchSpanProcessor(new Exporter(destination, setting, abandon.signal, onNotice)),
  );
  const provider = new BasicTracerProvider({
    resource: resourceOf(setting),
    spanProcessors: processors,
  });
  const tracer = provider.getTracer('zaxy');
  const parents = new AsyncLocalStorage<Context>();
  const showsQueries = isOn(setting('TRACE_RAW_QUERIES'));

  function span<T>(name: string, run: () => T, describe?: Describe<T>): T {
    const parent = parents.getStore() ?? ROOT_CONTEXT;
    const started = tracer.startSpan(name, {}, parent);
    const end = (result?: unknown): void => {
      const attributes = describe?.(result as Awaited<T> | undefined) ?? {};
      started.setAttributes(exportable(attributes, showsQueries)).end();
    };
    const fail = (error: unknown): void => {
      // The code alone, since a message may quote the query.
      started.setStatus({ code: SpanStatusCode.ERROR, message: toZaxyError(error).code });
      end();
    };
    try {
      const result = parents.run(trace.setSpan(parent, started), run);
      if (result instanceof Promise) result.then(end, fail);
      else end(result);
      return result;
    } catch (error) {
      fail(error);
      throw error;
    }
  }

  async function close(): Promise<void> {
    // The exporters have reported their own failures.
    const sent = Promise.allSettled(processors.map((processor) => processor.shutdown()));
    await new Promise(setImmediate);
    const timer = setTimeout(() => abandon.abort(), CLOSE_MS);
    await sent;
    clearTimeout(timer);
    abandon.abort();
  }

  return { span, close };
}
