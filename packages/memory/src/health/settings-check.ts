import type { Finding } from '@zaxy/workspace';
import type { SessionContext } from '../context/context.js';
import type { Check } from './check.js';
import { unusedPythonSession } from './python-session.js';

function findingOf(context: SessionContext): Finding {
  const { settings } = context.services;
  const misspelt = settings.misspelt();
  if (misspelt.length > 0)
    return {
      status: 'warning',
      message: misspelt.join(' '),
      fix: 'Correct the name, or unset it.',
    };
  const unused = unusedPythonSession(context);
  if (!unused) return { status: 'ok', message: 'No ZAXY_* name looks misspelt.' };
  return settings.statedSession()
    ? { status: 'ok', message: `${unused.message} ${unused.fix}` }
    : { status: 'warning', ...unused };
}

export const settingsCheck: Check = {
  name: 'settings',
  run: (context) => Promise.resolve(findingOf(context)),
};
