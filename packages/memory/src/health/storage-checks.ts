import { graphStatus } from '../graph/status.js';
import { verify } from '../history/verify.js';
import type { Check } from './check.js';

export const logCheck: Check = {
  name: 'log',
  async run(context) {
    const {
      ok,
      total_events: events,
      broken_at_seq: seq,
      broken_reason: reason,
      torn_tail,
      set_aside,
    } = await verify(context);
    const where = context.log.location;
    if (!ok) {
      const message = `${where} is broken at event ${seq ?? 0}: ${reason ?? ''}.`;
      return { status: 'error', message, fix: 'Restore the log from a backup, or mend that line.' };
    }
    if (events === 0) {
      return {
        status: 'warning',
        message: `${where} has no events yet.`,
        fix: 'Run `zaxy init` or `zaxy import`.',
      };
    }
    if (torn_tail || set_aside.length > 0) {
      const fix = torn_tail
        ? 'The next write sets it aside.'
        : `Read, then delete: ${set_aside.join(', ')}`;
      return {
        status: 'warning',
        message: `${events} events verify; an interrupted write left a torn line.`,
        fix,
      };
    }
    return { status: 'ok', message: `${events} events verify in ${where}.` };
  },
};

export const backendCheck: Check = {
  name: 'backend',
  async run(context) {
    const {
      backend,
      error,
      lag = 0,
      facts = 0,
      missing_links: missing = 0,
    } = await graphStatus(context);
    if (error)
      return { status: 'error', message: `${backend}: ${error.message}`, fix: error.remediation };
    if (missing > 0) {
      const fix = 'Run `zaxy verify`, then `zaxy reproject --reset-projection`.';
      return {
        status: 'error',
        message: `${backend} lacks ${missing} links of the event chain.`,
        fix,
      };
    }
    const behind = lag > 0 ? `, and takes in ${lag} more events at the next checkout` : '';
    return { status: 'ok', message: `${backend} holds ${facts} facts${behind}.` };
  },
};
