import type { Check } from './check.js';

export const settingsCheck: Check = {
  name: 'settings',
  run({ services }) {
    const misspelt = services.settings.misspelt();
    return Promise.resolve(
      misspelt.length > 0
        ? { status: 'warning', message: misspelt.join(' '), fix: 'Correct the name, or unset it.' }
        : { status: 'ok', message: 'No ZAXY_* name looks misspelt.' },
    );
  },
};
