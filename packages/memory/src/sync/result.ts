import type { Conflict } from '../history/conflicts.js';

export interface SyncOptions {
  /** A git remote's name, a URL or a path. Default: `origin`, or else the only one used before. */
  remote?: string;
  /** Send conversations too, from now on. With false, stop that. */
  all?: boolean;
  /** Agree to a first publication, or to the first use of `all`. It trusts nobody. */
  yes?: boolean;
  /** The ids of replicas to take records from, or `all` for those on the remote now. */
  trust?: readonly string[];
  /** Only say where things stand and what would leave. */
  preview?: boolean;
  /** @internal Set when nobody is there to answer git's prompts: each command's limit, in milliseconds. */
  unattendedFor?: number;
}

export interface ReplicaStatus {
  id: string;
  author: string;
  email: string;
  trust: 'self' | 'trusted' | 'untrusted' | 'withdrawn';
  /** Whether it shares conversations too. */
  all: boolean;
  /** How many records it has on the remote. Null if it has no ref there. */
  records: number | null;
  /** How many of those have not been taken. */
  waiting: number;
  /** Why its data is not taken. */
  refused?: string;
}

export interface ListedEvent {
  citation: string;
  type: string;
  summary: string;
}

export interface Departures {
  /** New records. */
  records: number;
  /** Published records whose content is taken back. */
  withdrawals: number;
  /** The new records, by event type. */
  types: Record<string, number>;
  /** Unless they have been sent: the new records that have content, oldest first. */
  events: ListedEvent[];
}

export interface Synced {
  session_id: string;
  /** With `needs_consent`, records were received, and none was sent: repeat the call with `yes`. */
  status: 'synced' | 'preview' | 'needs_consent';
  /** Its address, without credentials. */
  remote: string;
  /** This replica's id. */
  replica: string;
  author: string;
  all: boolean;
  auto: boolean;
  /** Whether the user has agreed to send this much to the remote. */
  agreed: boolean;
  /** False if the remote could not be asked, so that `replicas` is as last seen. */
  reached: boolean;
  /** What was sent, or with another status, what would be. */
  outgoing: Departures;
  received: number;
  /** How many events were erased here because their replicas erased them. */
  erased: number;
  /** The facts that were here, and that a received record retired with nothing in their place. */
  retired: (ListedEvent & { author: string })[];
  replicas: ReplicaStatus[];
  /** The rest is looked for only in a preview, or when something was sent or received. */
  conflicts: Conflict[];
  /** Own events that the user of another replica has erased, and asks to have erased. */
  erasure_requests: (ListedEvent & { author: string })[];
  /** Rules that an agent recorded without quotes. They leave once the user accepts them. */
  unaccepted_rules: ListedEvent[];
  private_facts: number;
  warnings: string[];
}
