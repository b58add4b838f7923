import type { EventLog } from '@zaxy/eventloom';
import type { Ledger } from '@zaxy/projection';
import type { Embedder } from '@zaxy/retrieval';
import type { Projector } from '../backend/projector.js';
import type { ModelSlot } from '../models/models.js';

/** What a session's vectors need of the session. */
export interface VectorSources {
  log: EventLog;
  indexPath: string;
  projector: Projector;
  embedder: ModelSlot<Embedder> | undefined;
  mayRunInBackground: boolean;
  read<T>(use: (ledger: Ledger) => T | Promise<T>): Promise<T>;
  /** The message also goes into the next result's `warnings`. */
  warnCaller: (message: string) => void;
  warnOperator: (message: string) => void;
}
