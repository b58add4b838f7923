import type { CaptureOptions } from '../events/project.js';

/** What the caller knows and a hook's payload does not. */
export interface HookContext extends CaptureOptions {
  /** Unique to this run, such as a random UUID. It names the events that have no native id. */
  invocationId: string;
  /** ISO 8601. */
  observedAt?: string;
  gitBranch?: string;
  gitCommit?: string;
  /** @internal The hook's environment, in which a client may say how it was started. */
  env?: Readonly<Record<string, string | undefined>>;
}
