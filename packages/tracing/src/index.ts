export { createTracer } from './tracer.js';
export type { ExportingTracer, TracerOptions } from './tracer.js';
