import type { GraphStatus, SessionStatus } from '@zaxy/memory';
import type { Answers } from '../../src/index.js';
import { ago, counted } from '../format.js';
import type { Tone } from '../parts.js';

export interface State {
  tone: Tone;
  text: string;
}

const UNVERIFIED: State = { tone: 'plain', text: 'Chain not verified' };

/** Good only while a check of every hash still speaks for the log. */
export function chainState(session?: SessionStatus, chain?: Answers['chain']): State {
  if (!session) return UNVERIFIED;
  if (session.forked || chain?.forked) return { tone: 'bad', text: 'Forked: run zaxy repair' };
  if (chain?.broken_at_seq)
    return { tone: 'bad', text: `Chain broken at event ${chain.broken_at_seq}` };
  if (chain?.missing_seq) return { tone: 'bad', text: `Event ${chain.missing_seq} is missing` };
  if (!session.integrity_ok) return { tone: 'bad', text: 'Chain broken' };
  if (session.event_count === 0) return { tone: 'plain', text: 'No events' };
  if (!chain) return UNVERIFIED;
  return chain.is_current
    ? { tone: 'good', text: 'Chain verified' }
    : { tone: 'plain', text: `Last verified ${ago(chain.checked_at).toLowerCase()}` };
}

export function backendState({ available, lag, missing_links: missing }: GraphStatus): State {
  if (!available) return { tone: 'warn', text: 'unreachable' };
  if (missing) return { tone: 'bad', text: 'incomplete' };
  return lag
    ? { tone: 'plain', text: `${counted(lag, 'event')} behind` }
    : { tone: 'good', text: 'up to date' };
}
