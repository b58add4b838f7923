import type { Check } from './check.js';

export const trustCheck: Check = {
  name: 'cloned-log',
  run({ trust }) {
    const warning = trust.warning();
    return Promise.resolve(
      warning
        ? { status: 'warning', ...warning }
        : { status: 'ok', message: 'No event waits to be adopted from a clone.' },
    );
  },
};
