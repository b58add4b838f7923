import type { GraphStatus, SessionStatus, SessionVerification } from '@zaxy/memory';
import { counted } from '../format.js';
import type { Tone } from '../parts.js';

export interface State {
  tone: Tone;
  text: string;
}

export function chainState(session: SessionStatus, verified?: SessionVerification): State {
  if (session.forked || verified?.forked) return { tone: 'bad', text: 'Forked: run zaxy repair' };
  if (verified?.broken_at_seq)
    return { tone: 'bad', text: `Chain broken at event ${verified.broken_at_seq}` };
  if (!session.integrity_ok) return { tone: 'bad', text: 'Chain broken' };
  if (session.event_count === 0) return { tone: 'plain', text: 'No events' };
  return verified
    ? { tone: 'good', text: 'Chain verified' }
    : { tone: 'plain', text: 'Chain not verified yet' };
}

export function backendState({ available, lag }: GraphStatus): State {
  if (!available) return { tone: 'warn', text: 'unreachable' };
  return lag
    ? { tone: 'plain', text: `${counted(lag, 'event')} behind` }
    : { tone: 'good', text: 'up to date' };
}
