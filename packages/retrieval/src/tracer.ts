export type SpanAttributes = Record<string, string | number | boolean | undefined>;

/** Gets the result of the work, or undefined when it failed. */
export type Describe<T> = (result: Awaited<T> | undefined) => SpanAttributes;

export interface Tracer {
  /** Times `run`, to the end of its promise if it returns one. Spans started inside are children. */
  span<T>(name: string, run: () => T, describe?: Describe<T>): T;
}

/** Without a tracer, this only calls `run`. */
export function traced<T>(
  tracer: Tracer | undefined,
  name: string,
  run: () => T,
  describe?: Describe<T>,
): T {
  return tracer ? tracer.span(name, run, describe) : run();
}
