import { ExportResultCode, type ExportResult } from '@opentelemetry/core';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { ReadableSpan, SpanExporter } from '@opentelemetry/sdk-trace-base';
import { messageOf, systemCodeOf } from '@zaxy/eventloom';
import { requestOnce } from '@zaxy/http-guard/outgoing';
import type { Destination, SettingReader } from './destinations.js';

/**
 * Posts each batch once. OpenTelemetry's own exporter retries until its timeout and cannot be
 * cancelled, so a dead collector would keep a finished program alive.
 */
export class Exporter implements SpanExporter {
  private isFailing = false;

  constructor(
    private readonly destination: Destination,
    private readonly setting: SettingReader,
    private readonly abandoned: AbortSignal,
    private readonly onNotice: (message: string) => void,
  ) {}

  export(spans: ReadableSpan[], done: (result: ExportResult) => void): void {
    this.post(spans).then(
      () => {
        this.isFailing = false;
        done({ code: ExportResultCode.SUCCESS });
      },
      (error: unknown) => {
        this.report(error);
        done({ code: ExportResultCode.FAILED });
      },
    );
  }

  shutdown(): Promise<void> {
    return Promise.resolve();
  }

  private async post(spans: ReadableSpan[]): Promise<void> {
    const { url, headers, protobuf, timeoutMs, ca } = this.destination;
    const serializer = protobuf ? ProtobufTraceSerializer : JsonTraceSerializer;
    const ending = new AbortController();
    const end = (): void => ending.abort(new Error('no answer'));
    this.abandoned.throwIfAborted();
    this.abandoned.addEventListener('abort', end);
    const timer = setTimeout(end, timeoutMs);
    try {
      const type = `application/${protobuf ? 'x-protobuf' : 'json'}`;
      const body = serializer.serializeRequest(spans);
      const { statusCode, body: reply } = await requestOnce(
        url,
        { method: 'POST', headers: { ...headers, 'content-type': type }, body },
        { setting: this.setting, ca, signal: ending.signal },
      );
      void reply.dump();
      if (statusCode >= 300) throw new Error(`status ${statusCode}`);
    } finally {
      clearTimeout(timer);
      this.abandoned.removeEventListener('abort', end);
      end();
    }
  }

  /** Once for each outage. A batch left unanswered at the close may well have arrived. */
  private report(error: unknown): void {
    if (this.isFailing || this.abandoned.aborted) return;
    this.isFailing = true;
    const cause = systemCodeOf(error) ?? messageOf(error);
    this.onNotice(
      `Spans are dropped: ${this.destination.url.origin} does not accept them (${cause}).`,
    );
  }
}
