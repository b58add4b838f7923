import { sha256, type ErrorBody } from '@zaxy/eventloom';
import { realPath, type Settings } from '@zaxy/workspace';

// How `doctor` asks a hook or a server where it leads. Version 0.1 knows neither name: its hook
// passes over the event, and its server is asked for no checkout, which it would record.

/** As a hook's event, and as the server's notification. */
export const PROBE = 'zaxy/probe';
/** Set for a server that is to announce its log, and to record no reads. */
export const PROBE_VARIABLE = 'ZAXY_DOCTOR_PROBE';

/** The log that a process uses. */
export interface Reached {
  folder: string;
  /** A hash of the address, which may hold a password. */
  database: string | null;
  session: string;
}

export interface HookAnswer {
  reached?: Reached;
  /** Why it could not record or recall. */
  fault?: ErrorBody;
}

export function reachedBy(settings: Settings): Reached {
  const url = settings.get('EVENTLOOM_URL');
  return {
    folder: realPath(settings.eventloomPath),
    database: url ? sha256(url) : null,
    session: settings.defaultSession(),
  };
}
